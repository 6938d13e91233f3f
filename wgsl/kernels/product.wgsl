// left · right, or leftᵀ · right, in blocks of 4 × 4. A mat4x4f holds a block with its rows as columns.
// One more file shares out the blocks among threads, and another defines `finish`, which stores one.
// For a small product that one also defines `finish_row`.

// These count blocks.
override HEIGHT: u32;
override WIDTH: u32;
override DEPTH: u32;
override TRANSPOSED: bool;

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
