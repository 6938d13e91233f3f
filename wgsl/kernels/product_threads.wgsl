// The product for software adapters, where barriers are dear. A thread takes one block from each
// quarter of the result, so that each load serves two, and never waits for another thread.

// Long sums are cut into slices of this even depth, and the slices' results are stacked.
override SLICE: u32;

const DOWN = HEIGHT / 2;
const ACROSS = WIDTH / 2;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  let id = thread + vec3u(8, 8, 1) * first_group;
  let column = id.x;
  let row = id.y;
  if column >= ACROSS || row >= DOWN {
    return;
  }

  var top_left = mat4x4f();
  var top_right = mat4x4f();
  var bottom_left = mat4x4f();
  var bottom_right = mat4x4f();
  for (var k = id.z * SLICE; k < min(DEPTH, (id.z + 1) * SLICE); k += 2) {
    for (var i = 0u; i < 2; i++) { // unrolled
      let top = left_block(row, k + i);
      let bottom = left_block(row + DOWN, k + i);
      let near = right_block(k + i, column);
      let far = right_block(k + i, column + ACROSS);
      top_left = add_block(top_left, top, near);
      top_right = add_block(top_right, top, far);
      bottom_left = add_block(bottom_left, bottom, near);
      bottom_right = add_block(bottom_right, bottom, far);
    }
  }

  let stacked = id.z * HEIGHT + row;
  finish(top_left, stacked, column);
  finish(top_right, stacked, column + ACROSS);
  finish(bottom_left, stacked + DOWN, column);
  finish(bottom_right, stacked + DOWN, column + ACROSS);
}
