// Scales the weights so that no singular value is above 1, as Newton–Schulz steps need. The largest
// absolute column sum of their Gram matrix bounds its eigenvalues.

override LENGTH: u32;
override WIDTH: u32;

@group(0) @binding(0) var<storage, read> gram: array<vec4f>;
@group(0) @binding(1) var<storage, read_write> weights: array<vec4f>;

var<workgroup> parts: array<vec4f, 256>;

@compute @workgroup_size(256)
fn main(
  @builtin(local_invocation_index) thread: u32,
  @builtin(global_invocation_id) id: vec3u,
  @builtin(num_workgroups) groups: vec3u,
) {
  var bound = vec4f();
  // Four threads share each column, and have all their loads on the way at once.
  for (var first = 0u; first < WIDTH; first += 64) {
    let column = min(first + thread % 64, WIDTH - 1);
    var sums = vec4f();
    for (var i = 0u; i < WIDTH; i++) { // unrolled
      sums += abs(gram[(4 * i + thread / 64) * WIDTH + column]);
    }
    parts[thread] = sums;
    workgroupBarrier();
    for (var i = 0u; i < 64; i++) {
      bound = max(bound, parts[i] + parts[i + 64] + parts[i + 128] + parts[i + 192]);
    }
    workgroupBarrier();
  }
  let scale = inverseSqrt(max(max(bound.x, bound.y), max(bound.z, bound.w)));
  for (var i = id.x; i < LENGTH; i += 256 * groups.x) {
    weights[i] *= scale;
  }
}
