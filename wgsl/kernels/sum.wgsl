// result ← SCALE · Σ parts + KEEP · result. The parts lie end to end, each as long as the result,
// but for the last, which may be shorter. With one part, this is a copy.

override LENGTH: u32;
override TOTAL: u32;
override SCALE: f32;
override KEEP: f32;

@group(0) @binding(0) var<storage, read> parts: array<vec4f>;
@group(0) @binding(1) var<storage, read_write> result: array<vec4f>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var i = id.x; i < LENGTH; i += 64 * groups.x) {
    var sum = vec4f();
    for (var at = i; at < TOTAL; at += LENGTH) {
      sum += parts[at];
    }
    sum *= SCALE;
    if KEEP != 0 {
      sum += KEEP * result[i];
    }
    result[i] = sum;
  }
}
