// The factor of a first Newton–Schulz step, which also scales the weights so that no singular value
// is above 1. The largest absolute column sum of their Gram matrix bounds its eigenvalues.

override WIDTH: u32;
override STRETCH: f32;

@group(0) @binding(0) var<storage, read> gram: array<vec4f>;
@group(0) @binding(1) var<storage, read_write> factor: array<vec4f>;

var<workgroup> parts: array<vec4f, 256>;
var<workgroup> largest: array<f32, 64>;

@compute @workgroup_size(256)
fn main(@builtin(local_invocation_index) thread: u32, @builtin(global_invocation_id) id: vec3u) {
  let own = gram[min(id.x, 4 * WIDTH * WIDTH - 1)];
  var bounds = vec4f();
  // Four threads share each column, and have all their loads on the way at once.
  for (var first = 0u; first < WIDTH; first += 64) {
    let column = min(first + thread % 64, WIDTH - 1);
    var sums = vec4f();
    for (var i = 0u; i < WIDTH; i++) { // unrolled
      sums += abs(gram[(4 * i + thread / 64) * WIDTH + column]);
    }
    parts[thread] = sums;
    workgroupBarrier();
    if thread < 64 {
      bounds = max(bounds, sums + parts[thread + 64] + parts[thread + 128] + parts[thread + 192]);
      largest[thread] = max(max(bounds.x, bounds.y), max(bounds.z, bounds.w));
    }
    workgroupBarrier();
  }
  var bound = 0.0;
  for (var i = 0u; i < 64; i++) { // unrolled
    bound = max(bound, largest[i]);
  }
  if id.x < 4 * WIDTH * WIDTH {
    let identity = vec4f(vec4u(id.x / WIDTH) == 4 * (id.x % WIDTH) + vec4u(0, 1, 2, 3));
    let stretched = own / bound * (STRETCH * STRETCH);
    factor[id.x] = STRETCH * inverseSqrt(bound) * (1.5 * identity - 0.5 * stretched);
  }
}
