// Ends a product: result ← SCALE · product + KEEP · result + DIAGONAL · I.

override SCALE: f32;
override KEEP: f32;
override DIAGONAL: f32;

@group(0) @binding(2) var<storage, read_write> result: array<vec4f>;

fn finish_row(product: vec4f, row: u32, column: u32) {
  let at = row * WIDTH + column;
  var value = SCALE * product;
  if KEEP != 0 {
    value += KEEP * result[at];
  }
  if DIAGONAL != 0 {
    value += DIAGONAL * vec4f(vec4u(row) == 4 * column + vec4u(0, 1, 2, 3));
  }
  result[at] = value;
}

fn finish(block: mat4x4f, row: u32, column: u32) {
  finish_row(block[0], 4 * row, column);
  finish_row(block[1], 4 * row + 1, column);
  finish_row(block[2], 4 * row + 2, column);
  finish_row(block[3], 4 * row + 3, column);
}
