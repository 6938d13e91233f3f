// FastICA's update of every unit at once: w ← E[G′ z] − E[G″] w. Units are columns.

override LENGTH: u32;
override WIDTH: u32;

@group(0) @binding(0) var<storage, read> gradient: array<vec4f>;
@group(0) @binding(1) var<storage, read> curvature: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> weights: array<vec4f>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var i = id.x; i < LENGTH; i += 64 * groups.x) {
    weights[i] = gradient[i] - curvature[i % WIDTH] * weights[i];
  }
}
