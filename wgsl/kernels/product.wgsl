// left · right, or leftᵀ · right, in blocks of 4 × 4. A mat4x4f holds a block with its rows as columns.
// Threads read through the cache and never wait for each other, which suits every kind of adapter.
// The kernel that follows this one defines `finish`, which is given each block of the result.

// All three count blocks.
override HEIGHT: u32;
override WIDTH: u32;
override DEPTH: u32;
override TRANSPOSED: bool;
// Whether a thread takes one block from each quarter of the result. That halves the loads, but
// leaves too few threads when the result is small.
override QUARTERS: bool;
// Long sums are cut into slices of this depth, and the slices' results are stacked.
override SLICE: u32;

const DOWN = HEIGHT / (1 + u32(QUARTERS));
const ACROSS = WIDTH / (1 + u32(QUARTERS));

@group(0) @binding(0) var<storage, read> left: array<vec4f>;
@group(0) @binding(1) var<storage, read> right: array<vec4f>;

fn left_block(row: u32, k: u32) -> mat4x4f {
  let stride = select(DEPTH, HEIGHT, TRANSPOSED);
  let at = select(4 * row * stride + k, 4 * k * stride + row, TRANSPOSED);
  let block = mat4x4f(left[at], left[at + stride], left[at + 2 * stride], left[at + 3 * stride]);
  if TRANSPOSED {
    return transpose(block);
  }
  return block;
}

fn right_block(k: u32, column: u32) -> mat4x4f {
  let at = 4 * k * WIDTH + column;
  return mat4x4f(right[at], right[at + WIDTH], right[at + 2 * WIDTH], right[at + 3 * WIDTH]);
}

// One chain of multiply-adds. `sum + b * a` would spend a fifth of its operations on the last add.
fn add_row(sum: vec4f, a: vec4f, b: mat4x4f) -> vec4f {
  return sum + a.x * b[0] + a.y * b[1] + a.z * b[2] + a.w * b[3];
}

fn add_block(sum: mat4x4f, a: mat4x4f, b: mat4x4f) -> mat4x4f {
  return mat4x4f(
    add_row(sum[0], a[0], b), add_row(sum[1], a[1], b),
    add_row(sum[2], a[2], b), add_row(sum[3], a[3], b),
  );
}

@compute @workgroup_size(8, 8)
fn main(@builtin(local_invocation_id) thread: vec3u, @builtin(workgroup_id) group: vec3u) {
  let column = 8 * group.x + thread.x;
  let row = 8 * group.y + thread.y;
  if column >= ACROSS || row >= DOWN {
    return;
  }

  var top_left = mat4x4f();
  var top_right = mat4x4f();
  var bottom_left = mat4x4f();
  var bottom_right = mat4x4f();
  for (var k = group.z * SLICE; k < min(DEPTH, (group.z + 1) * SLICE); k++) {
    let top = left_block(row, k);
    let near = right_block(k, column);
    top_left = add_block(top_left, top, near);
    if QUARTERS {
      let bottom = left_block(row + DOWN, k);
      let far = right_block(k, column + ACROSS);
      top_right = add_block(top_right, top, far);
      bottom_left = add_block(bottom_left, bottom, near);
      bottom_right = add_block(bottom_right, bottom, far);
    }
  }

  let stacked = group.z * HEIGHT + row;
  finish(top_left, stacked, column);
  if QUARTERS {
    finish(top_right, stacked, column + ACROSS);
    finish(bottom_left, stacked + DOWN, column);
    finish(bottom_right, stacked + DOWN, column + ACROSS);
  }
}
