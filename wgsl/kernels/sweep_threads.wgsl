// The sweep for software adapters.

override WIDTH: u32;
override THREADS: u32;
override SHARE: u32;

@group(0) @binding(1) var<storage, read> samples: array<vec4f>;
@group(0) @binding(2) var<storage, read> unit: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> partials: array<vec4f>;

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if has_ended() {
    return;
  }
  var sums: array<vec4f, WIDTH>;
  var curvature = 0.0;
  for (var sample = id.x * SHARE; sample < min(N, (id.x + 1) * SHARE); sample++) {
    var u = 0.0;
    for (var i = 0u; i < WIDTH; i++) {
      u += dot(samples[sample * WIDTH + i], unit[i]);
    }
    let response = respond(u, sample);
    curvature += response.y;
    for (var i = 0u; i < WIDTH; i++) {
      sums[i] += samples[sample * WIDTH + i] * response.x;
    }
  }
  for (var i = 0u; i < WIDTH; i++) {
    partials[id.x * WIDTH + i] = sums[i] - curvature * unit[i];
  }
}
