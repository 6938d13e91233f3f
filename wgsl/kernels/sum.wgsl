// result ← SCALE · Σ parts + KEEP · result. The parts lie end to end, each as long as the result,
// but for the last, which may be shorter. With one part, this is a copy.

override LENGTH: u32;
override TOTAL: u32;
override AT_ONCE: u32;
override SCALE: f32;
override KEEP: f32;

@group(0) @binding(0) var<storage, read> parts: array<vec4f>;
@group(0) @binding(1) var<storage, read_write> result: array<vec4f>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var entry = id.x; entry < LENGTH; entry += 64 * groups.x) {
    var sum = vec4f();
    for (var first = entry; first < TOTAL; first += AT_ONCE * LENGTH) {
      for (var i = 0u; i < AT_ONCE; i++) { // unrolled
        let at = first + i * LENGTH;
        sum += select(vec4f(), parts[min(at, TOTAL - 1)], at < TOTAL);
      }
    }
    sum *= SCALE;
    if KEEP != 0 {
      sum += KEEP * result[entry];
    }
    result[entry] = sum;
  }
}
