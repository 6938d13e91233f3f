// The large product for real GPUs. A workgroup takes 16 × 16 blocks of the result, and each thread
// four of them. Each block of the operands is loaded once, while the ones before it are in use.

// Long sums are cut into slices of this depth, a multiple of 4, and their results are stacked.
override SLICE: u32;

// Sixteen terms of the sum. The odd length puts a column's entries in different memory banks.
var<workgroup> lefts: array<array<vec4f, 17>, 16>;
var<workgroup> rights: array<array<vec4f, 16>, 16>;

fn add_outer(sum: mat4x4f, a: vec4f, b: vec4f) -> mat4x4f {
  return mat4x4f(sum[0] + a.x * b, sum[1] + a.y * b, sum[2] + a.z * b, sum[3] + a.w * b);
}

// `place` is the block's row, and its depth.
fn left_terms(place: vec2u) -> mat4x4f {
  let block = transpose(left_block(min(place.x, HEIGHT - 1), min(place.y, DEPTH - 1)));
  return block * f32(DEPTH % 4 == 0 || place.y < DEPTH);
}

fn right_terms(place: vec2u) -> mat4x4f {
  return right_block(min(place.y, DEPTH - 1), min(place.x, WIDTH - 1));
}

fn finish_inside(block: mat4x4f, row: u32, column: u32, slice: u32) {
  if row < HEIGHT && column < WIDTH {
    finish(block, slice * HEIGHT + row, column);
  }
}

@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) number: vec3u) {
  let group = number + first_group;
  let x = thread % 8;
  let y = thread / 8 % 8;
  // The blocks that this thread loads. Neighbouring threads read neighbouring memory.
  let on_right = vec2u(thread % 16, thread / 16 % 4);
  let on_left = select(vec2u(thread / 4 % 16, thread % 4), on_right, TRANSPOSED);

  var top_left = mat4x4f();
  var top_right = mat4x4f();
  var bottom_left = mat4x4f();
  var bottom_right = mat4x4f();
  let first = group.z * SLICE;
  var next_left = left_terms(on_left + vec2u(16 * group.y, first));
  var next_right = right_terms(on_right + vec2u(16 * group.x, first));
  for (var k = first; k < min(DEPTH, first + SLICE); k += 4) {
    for (var i = 0u; i < 4; i++) { // unrolled
      lefts[4 * on_left.y + i][on_left.x] = next_left[i];
      rights[4 * on_right.y + i][on_right.x] = next_right[i];
    }
    workgroupBarrier();
    next_left = left_terms(on_left + vec2u(16 * group.y, k + 4));
    next_right = right_terms(on_right + vec2u(16 * group.x, k + 4));
    for (var i = 0u; i < 16; i++) { // unrolled
      let top = lefts[i][y];
      let bottom = lefts[i][y + 8];
      let near = rights[i][x];
      let far = rights[i][x + 8];
      top_left = add_outer(top_left, top, near);
      top_right = add_outer(top_right, top, far);
      bottom_left = add_outer(bottom_left, bottom, near);
      bottom_right = add_outer(bottom_right, bottom, far);
    }
    workgroupBarrier();
  }

  let row = 16 * group.y + y;
  let column = 16 * group.x + x;
  finish_inside(top_left, row, column, group.z);
  finish_inside(top_right, row, column + 8, group.z);
  finish_inside(bottom_left, row + 8, column, group.z);
  finish_inside(bottom_right, row + 8, column + 8, group.z);
}
