// A small product leaves most of a GPU idle, and takes as long as one thread waits for its loads.
// So sixteen threads share the sum for each block, and each has several loads on the way at once.

override AT_ONCE: u32;

// For each sharer, the four rows of sixteen blocks.
var<workgroup> parts: array<array<array<vec4f, 16>, 4>, 16>;

@compute @workgroup_size(8, 2, 16)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) thread: vec3u) {
  let column = min(id.x, WIDTH - 1);
  let row = id.y;
  var sum = mat4x4f();
  for (var first = 0u; first < DEPTH; first += 16 * AT_ONCE) {
    for (var i = 0u; i < AT_ONCE; i++) { // unrolled
      let k = first + 16 * i + thread.z;
      let counts = f32(DEPTH % (16 * AT_ONCE) == 0 || k < DEPTH);
      let last = min(k, DEPTH - 1);
      sum = add_block(sum, left_block(row, last) * counts, right_block(last, column));
    }
  }

  let block = 8 * thread.y + thread.x;
  for (var i = 0u; i < 4; i++) { // unrolled
    parts[thread.z][i][block] = sum[i];
  }
  workgroupBarrier();
  if thread.z < 4 {
    var total = vec4f();
    for (var i = 0u; i < 16; i++) { // unrolled
      total += parts[i][thread.z][block];
    }
    parts[0][thread.z][block] = total;
  }
  workgroupBarrier();
  if thread.z == 0 && id.x < WIDTH {
    finish(
      mat4x4f(parts[0][0][block], parts[0][1][block], parts[0][2][block], parts[0][3][block]),
      row, column,
    );
  }
}
