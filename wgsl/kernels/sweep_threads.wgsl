// The sweep for software adapters, where barriers and loads are dear. Each thread takes a share of
// the patches by itself, loads every value once, and keeps its sums in registers.

override WIDTH: u32;
override THREADS: u32;
override SHARE: u32;

@group(0) @binding(1) var<storage, read> samples: array<vec4f>;
@group(0) @binding(2) var<storage, read> unit: array<vec4f, WIDTH>;
@group(0) @binding(3) var<storage, read_write> partials: array<vec4f>;

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if has_ended() {
    return;
  }
  var w: array<vec4f, WIDTH>;
  for (var i = 0u; i < WIDTH; i++) { // unrolled
    w[i] = unit[i];
  }

  var z: array<vec4f, WIDTH>;
  var sums: array<vec4f, WIDTH>;
  var curvature = 0.0;
  for (var sample = id.x * SHARE; sample < min(N, (id.x + 1) * SHARE); sample++) {
    var products = vec4f();
    for (var i = 0u; i < WIDTH; i++) { // unrolled
      z[i] = samples[sample * WIDTH + i];
      products += z[i] * w[i];
    }
    let response = respond(dot(products, vec4f(1)), sample);
    curvature += response.y;
    for (var i = 0u; i < WIDTH; i++) { // unrolled
      sums[i] += z[i] * response.x;
    }
  }

  for (var i = 0u; i < WIDTH; i++) { // unrolled
    partials[id.x * WIDTH + i] = sums[i] - curvature * w[i];
  }
}
