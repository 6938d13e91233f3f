// Sparse coding's energy for a batch whose coefficients are known, as a share for each thread.

override BATCH: u32;
override K: u32;
// The values in a patch, and the units in fours, both with their padding.
override DIMS: u32;
override WIDTH: u32;
override NOISE_VARIANCE: f32;
override SIGMA: f32;
override WEIGHT: f32;

@group(0) @binding(0) var<storage, read> batch: array<f32>;
@group(0) @binding(1) var<storage, read> weights: array<vec4f>;
@group(0) @binding(2) var<storage, read> coefficients: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> gauged: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  var energy = 0.0;
  for (var at = id.x; at < BATCH * DIMS; at += 64 * groups.x) {
    var error = batch[at];
    for (var k = 0u; k < WIDTH; k++) {
      error -= dot(coefficients[at / DIMS * WIDTH + k], weights[at % DIMS * WIDTH + k]);
    }
    energy += error * error / (2 * NOISE_VARIANCE);
  }
  for (var at = id.x; at < BATCH * K; at += 64 * groups.x) {
    let unit = at % K;
    energy -= WEIGHT * G(coefficients[at / K * WIDTH + unit / 4][unit % 4] / SIGMA);
  }
  gauged[id.x] = energy / f32(BATCH);
}
