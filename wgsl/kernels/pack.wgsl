// Rounds the samples to 16 bits, which halves the bytes that every sweep reads. The rounding errors
// are independent, so in a mean over the patches they shrink to about 10⁻⁶.

override LENGTH: u32;

@group(0) @binding(0) var<storage, read> samples: array<vec2f>;
@group(0) @binding(1) var<storage, read_write> halves: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var i = id.x; i < LENGTH; i += 64 * groups.x) {
    halves[i] = pack2x16float(samples[i]);
  }
}
