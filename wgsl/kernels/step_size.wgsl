// The step of sparse coding's inference: one over a bound on the energy's curvature.

override K: u32;
override LENGTH: u32;
override NOISE_VARIANCE: f32;
override PRIOR: f32;

// The eighth power of the Gram matrix over √K. Its norm bounds the top eigenvalue closely.
@group(0) @binding(0) var<storage, read> power: array<vec4f>;
@group(0) @binding(1) var<storage, read_write> step_size: f32;

var<workgroup> parts: array<vec2f, 256>;

// Of sixteen parts: the sum of their squares, and their largest curvature.
fn combined(first: u32, gap: u32) -> vec2f {
  var whole = vec2f();
  for (var i = 0u; i < 16; i++) { // unrolled
    let part = parts[first + gap * i];
    whole = vec2f(whole.x + part.x, max(whole.y, part.y));
  }
  return whole;
}

@compute @workgroup_size(256)
fn main(@builtin(local_invocation_index) thread: u32) {
  var square = 0.0;
  for (var first = thread; first < LENGTH; first += 32 * 256) {
    for (var i = 0u; i < 32; i++) { // unrolled
      let at = first + 256 * i;
      let values = select(vec4f(), power[min(at, LENGTH - 1)], at < LENGTH);
      square += dot(values, values);
    }
  }
  // The largest |G″| from −20 to 20, which covers the coefficients that inference meets.
  var curvature = 0.0;
  for (var i = 0u; i < 16; i++) { // unrolled
    curvature = max(curvature, abs(ddG((f32(min(thread + 256 * i, 4000)) - 2000) / 100)));
  }
  parts[thread] = vec2f(square, curvature);
  workgroupBarrier();
  if thread < 16 {
    parts[thread] = combined(thread, 16);
  }
  workgroupBarrier();
  if thread == 0 {
    let whole = combined(0, 1);
    let top = sqrt(f32(K)) * pow(whole.x, 1.0 / 16);
    step_size = 1 / (top / NOISE_VARIANCE + PRIOR * whole.y);
  }
}
