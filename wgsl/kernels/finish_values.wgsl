// Ends the product that projects N patches on K units: stores G(u), summed over each four patches.

override N: u32;
override K: u32;

@group(0) @binding(2) var<storage, read_write> values: array<vec4f>;

fn value_of(u: vec4f, row: u32, column: u32) -> vec4f {
  let real = vec4(row < N) & (4 * column + vec4u(0, 1, 2, 3) < vec4(K));
  return select(vec4f(), vec4f(G(u.x), G(u.y), G(u.z), G(u.w)), real);
}

fn finish(block: mat4x4f, row: u32, column: u32) {
  values[row * WIDTH + column] =
    value_of(block[0], 4 * row, column) + value_of(block[1], 4 * row + 1, column)
    + value_of(block[2], 4 * row + 2, column) + value_of(block[3], 4 * row + 3, column);
}
