// All of sparse coding's inference in one dispatch: Nesterov's method on u = a/σ, from zero.
// A workgroup takes up to four patches, and a thread holds one unit's coefficient for each of them.

override K: u32;
override STRIDE: u32;
override BATCH: u32;
override STEPS: u32;
override SIGMA: f32;
override NOISE_VARIANCE: f32;
override PRIOR: f32;
// More patches together share each load of the Gram matrix. Fewer occupy more of a large GPU.
override TOGETHER: u32;
// So many vectors of a unit's row stay in registers, so that the rest of the matrix fits the cache.
override HELD: u32;
override REST: u32;

// Entry (j, i) holds unit i's overlaps with units 4j to 4j + 3, so that loads coalesce.
@group(0) @binding(0) var<storage, read> overlaps: array<vec4f>;
// Each patch's product with each unit.
@group(0) @binding(1) var<storage, read> matched: array<f32>;
@group(0) @binding(2) var<storage, read> step_size: f32;
@group(0) @binding(3) var<storage, read_write> coefficients: array<f32>;

var<workgroup> everyone: array<f32, STRIDE * TOGETHER>;

fn of_unit(unit: u32) -> vec4f {
  var values = vec4f();
  for (var i = 0u; i < TOGETHER; i++) { // unrolled
    values[i] = everyone[unit * TOGETHER + i];
  }
  return values;
}

fn of_four_units(j: u32) -> mat4x4f {
  return mat4x4f(of_unit(4 * j), of_unit(4 * j + 1), of_unit(4 * j + 2), of_unit(4 * j + 3));
}

@compute @workgroup_size(STRIDE)
fn main(@builtin(local_invocation_index) unit: u32, @builtin(workgroup_id) group: vec3u) {
  let first = TOGETHER * (first_group.x + group.x);
  let real = (first + vec4u(0, 1, 2, 3) < vec4(BATCH)) & vec4(unit < K);
  var drive = vec4f();
  for (var i = 0u; i < TOGETHER; i++) { // unrolled
    drive[i] = matched[(first + i) * STRIDE + unit] / SIGMA;
  }
  var held: array<vec4f, HELD>;
  for (var i = 0u; i < HELD; i++) { // unrolled
    held[i] = overlaps[i * STRIDE + unit];
  }

  var u = vec4f();
  var ahead = vec4f();
  for (var step = 0u; step < STEPS; step++) {
    var slope = vec4f();
    workgroupBarrier();
    for (var i = 0u; i < TOGETHER; i++) { // unrolled
      everyone[unit * TOGETHER + i] = ahead[i];
      slope[i] = dG(ahead[i]);
    }
    workgroupBarrier();
    var unexplained = drive;
    for (var i = 0u; i < HELD; i++) { // unrolled
      unexplained -= of_four_units(i) * held[i];
    }
    for (var i = 0u; i < REST; i++) { // unrolled
      unexplained -= of_four_units(HELD + i) * overlaps[(HELD + i) * STRIDE + unit];
    }
    let descent = unexplained / NOISE_VARIANCE + PRIOR * slope;
    let moved = select(vec4f(), ahead + step_size * descent, real);
    ahead = moved + f32(step) / f32(step + 3) * (moved - u);
    u = moved;
  }

  for (var i = 0u; i < TOGETHER; i++) { // unrolled
    coefficients[(first + i) * STRIDE + unit] = SIGMA * u[i];
  }
}
