// Ends the product that projects N patches on K units: stores G′(u) in place of u. For the
// fixed-point rule it also stores G″(u), summed over each four patches.

override N: u32;
override K: u32;
override FIXED_POINT: bool;

@group(0) @binding(2) var<storage, read_write> slopes: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> curvatures: array<vec4f>;

fn finish_row(u: vec4f, row: u32, column: u32) -> vec4f {
  // G′(0) need not be zero, but the padding must stay so.
  let real = vec4(row < N) & (4 * column + vec4u(0, 1, 2, 3) < vec4(K));
  slopes[row * WIDTH + column] = select(vec4f(), vec4f(dG(u.x), dG(u.y), dG(u.z), dG(u.w)), real);
  if !FIXED_POINT {
    return vec4f();
  }
  return select(vec4f(), vec4f(ddG(u.x), ddG(u.y), ddG(u.z), ddG(u.w)), real);
}

fn finish(block: mat4x4f, row: u32, column: u32) {
  let curvature = finish_row(block[0], 4 * row, column) + finish_row(block[1], 4 * row + 1, column)
    + finish_row(block[2], 4 * row + 2, column) + finish_row(block[3], 4 * row + 3, column);
  if FIXED_POINT {
    curvatures[row * WIDTH + column] = curvature;
  }
}
