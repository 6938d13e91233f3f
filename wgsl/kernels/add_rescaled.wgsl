// Adds the gradient to the weights, scaled so that a typical unit's is STEP long.

override K: u32;
override LENGTH: u32;
override STEP: f32;

@group(0) @binding(0) var<storage, read> gradient: array<vec4f>;
@group(0) @binding(1) var<storage, read_write> weights: array<vec4f>;

var<workgroup> squares: array<f32, 256>;

@compute @workgroup_size(256)
fn main(@builtin(local_invocation_index) thread: u32) {
  var square = 0.0;
  for (var i = thread; i < LENGTH; i += 256) {
    square += dot(gradient[i], gradient[i]);
  }
  squares[thread] = square;
  workgroupBarrier();
  square = 0;
  for (var i = 0u; i < 256; i++) {
    square += squares[i];
  }
  let rate = STEP / max(sqrt(square / f32(K)), 1e-30);
  for (var i = thread; i < LENGTH; i += 256) {
    // After an overflow the weights become zeros, and the run is seen to have diverged.
    weights[i] = select(vec4f(), weights[i] + rate * gradient[i], is_finite(square));
  }
}
