// A small product leaves most of a GPU idle, and takes as long as one thread waits for its loads.
// So several threads share the sum for each block, and each has four loads on the way at once.

// From 4 to 16.
override SHARERS: u32;

// For each sharer, the four rows of sixteen blocks.
var<workgroup> parts: array<array<array<vec4f, 16>, 4>, SHARERS>;

@compute @workgroup_size(8, 2, SHARERS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) thread: vec3u) {
  let column = min(id.x, WIDTH - 1);
  let row = id.y;
  var sum = mat4x4f();
  for (var round = 0u; round < (DEPTH - 1) / (4 * SHARERS) + 1; round++) {
    for (var i = 0u; i < 4; i++) { // unrolled
      let k = (4 * round + i) * SHARERS + thread.z;
      let counts = f32(DEPTH % (4 * SHARERS) == 0 || k < DEPTH);
      let last = min(k, DEPTH - 1);
      sum = add_block(sum, left_block(row, last) * counts, right_block(last, column));
    }
  }

  let block = 8 * thread.y + thread.x;
  for (var i = 0u; i < 4; i++) { // unrolled
    parts[thread.z][i][block] = sum[i];
  }
  workgroupBarrier();
  if thread.z < 4 && id.x < WIDTH {
    var total = vec4f();
    for (var i = 0u; i < SHARERS; i++) { // unrolled
      total += parts[i][thread.z][block];
    }
    finish_row(total, 4 * row + thread.z, column);
  }
}
