// The step of sparse coding's inference: one over a bound on the energy's curvature.

override K: u32;
override LENGTH: u32;
override NOISE_VARIANCE: f32;
override PRIOR: f32;

// The eighth power of the Gram matrix over √K. Its norm bounds the top eigenvalue closely.
@group(0) @binding(0) var<storage, read> power: array<vec4f>;
@group(0) @binding(1) var<storage, read_write> step_size: f32;

var<workgroup> parts: array<vec2f, 256>;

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
  for (var i = thread; i <= 4000; i += 256) {
    curvature = max(curvature, abs(ddG((f32(i) - 2000) / 100)));
  }
  parts[thread] = vec2f(square, curvature);
  workgroupBarrier();
  if thread == 0 {
    square = 0;
    for (var first = 0u; first < 256; first += 16) {
      for (var i = 0u; i < 16; i++) { // unrolled
        square += parts[first + i].x;
        curvature = max(curvature, parts[first + i].y);
      }
    }
    let top = sqrt(f32(K)) * pow(square, 1.0 / 16);
    step_size = 1 / (top / NOISE_VARIANCE + PRIOR * curvature);
  }
}
