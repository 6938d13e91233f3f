// A small product leaves most of a GPU idle, and takes as long as one thread waits for its loads.
// So eight threads share the sum for each block.

var<workgroup> parts: array<array<mat4x4f, 16>, 8>;

@compute @workgroup_size(8, 2, 8)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) thread: vec3u) {
  let column = min(id.x, WIDTH - 1);
  let row = id.y;
  var sum = mat4x4f();
  for (var k = thread.z; k < DEPTH; k += 8) {
    sum = add_block(sum, left_block(row, k), right_block(k, column));
  }

  let block = 8 * thread.y + thread.x;
  parts[thread.z][block] = sum;
  workgroupBarrier();
  if thread.z == 0 && id.x < WIDTH {
    sum = mat4x4f();
    for (var i = 0u; i < 8; i++) { // unrolled
      sum += parts[i][block];
    }
    finish(sum, row, column);
  }
}
