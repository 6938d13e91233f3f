// Scales the weights so that no singular value is above 1, as Newton–Schulz steps need. The largest
// absolute column sum of their Gram matrix bounds its eigenvalues.

override LENGTH: u32;
override WIDTH: u32;

@group(0) @binding(0) var<storage, read> gram: array<vec4f>;
@group(0) @binding(1) var<storage, read_write> weights: array<vec4f>;

var<workgroup> bounds: array<vec4f, 64>;

@compute @workgroup_size(64)
fn main(
  @builtin(local_invocation_index) thread: u32,
  @builtin(global_invocation_id) id: vec3u,
  @builtin(num_workgroups) groups: vec3u,
) {
  var bound = vec4f();
  for (var column = thread; column < WIDTH; column += 64) {
    var sums = vec4f();
    for (var row = 0u; row < 4 * WIDTH; row += 8) {
      for (var i = 0u; i < 8; i++) { // unrolled
        sums += abs(gram[(row + i) * WIDTH + column]);
      }
    }
    bound = max(bound, sums);
  }
  bounds[thread] = bound;
  workgroupBarrier();
  for (var i = 0u; i < 64; i++) { // unrolled
    bound = max(bound, bounds[i]);
  }
  let scale = inverseSqrt(max(max(bound.x, bound.y), max(bound.z, bound.w)));
  for (var i = id.x; i < LENGTH; i += 64 * groups.x) {
    weights[i] *= scale;
  }
}
