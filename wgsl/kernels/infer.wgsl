// All of sparse coding's inference in one dispatch: Nesterov's method on u = a/σ, from zero.
// A workgroup takes four patches, so that each load of the Gram matrix serves four. A thread holds
// one unit's coefficient for each of them.

override K: u32;
override STRIDE: u32;
override BATCH: u32;
override STEPS: u32;
override SIGMA: f32;
override NOISE_VARIANCE: f32;
override PRIOR: f32;

// Entry (j, i) holds unit i's overlaps with units 4j to 4j + 3, so that loads coalesce.
@group(0) @binding(0) var<storage, read> overlaps: array<vec4f>;
// Each patch's product with each unit.
@group(0) @binding(1) var<storage, read> matched: array<f32>;
@group(0) @binding(2) var<storage, read> step_size: f32;
@group(0) @binding(3) var<storage, read_write> coefficients: array<f32>;

// Steps use the two halves in turn, which saves a barrier.
var<workgroup> everyone: array<vec4f, 2 * STRIDE>;

fn explained_by_four(sum: vec4f, at: u32, overlap: vec4f) -> vec4f {
  return sum + overlap.x * everyone[at] + overlap.y * everyone[at + 1]
    + overlap.z * everyone[at + 2] + overlap.w * everyone[at + 3];
}

@compute @workgroup_size(STRIDE)
fn main(@builtin(local_invocation_index) unit: u32, @builtin(workgroup_id) group: vec3u) {
  let samples = 4 * group.x + vec4u(0, 1, 2, 3);
  let at = samples * STRIDE + unit;
  let real = (samples < vec4(BATCH)) & vec4(unit < K);
  let drive = vec4f(matched[at.x], matched[at.y], matched[at.z], matched[at.w]) / SIGMA;

  var u = vec4f();
  var ahead = vec4f();
  for (var step = 0u; step < STEPS; step++) {
    let half = step % 2 * STRIDE;
    everyone[half + unit] = ahead;
    workgroupBarrier();
    var explained = vec4f();
    for (var j = 0u; j < STRIDE / 4; j++) {
      explained = explained_by_four(explained, half + 4 * j, overlaps[j * STRIDE + unit]);
    }
    let slope = vec4f(dG(ahead.x), dG(ahead.y), dG(ahead.z), dG(ahead.w));
    let descent = (drive - explained) / NOISE_VARIANCE + PRIOR * slope;
    let moved = select(vec4f(), ahead + step_size * descent, real);
    ahead = moved + f32(step) / f32(step + 3) * (moved - u);
    u = moved;
  }

  coefficients[at.x] = SIGMA * u.x;
  coefficients[at.y] = SIGMA * u.y;
  coefficients[at.z] = SIGMA * u.z;
  coefficients[at.w] = SIGMA * u.w;
}
