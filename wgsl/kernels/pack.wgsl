// Rounds the samples to 16 bits, which halves the bytes that every sweep reads. The rounding errors
// average out over the patches, and move a unit by about 10⁻⁴.

override LENGTH: u32;

@group(0) @binding(0) var<storage, read> samples: array<vec2f>;
@group(0) @binding(1) var<storage, read_write> halves: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var i = id.x; i < LENGTH; i += 64 * groups.x) {
    halves[i] = pack2x16float(samples[i]);
  }
}
