// Turns every unit by a fixed angle towards its gradient.

override ANGLE: f32;

@group(0) @binding(1) var<storage, read> gradient: array<f32>;

@compute @workgroup_size(8, SLICES)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) thread: vec3u) {
  let first = first_entry(id.x, thread);
  var part = 0.0;
  for (var at = first; at < END; at += NEXT) {
    part += gradient[at] * weights[at];
  }
  let along = sum_slices(part, thread);

  part = 0.0;
  for (var at = first; at < END; at += NEXT) {
    let tangent = gradient[at] - along * weights[at];
    part += tangent * tangent;
  }
  let length = sqrt(sum_slices(part, thread));

  for (var at = first; at < END; at += NEXT) {
    // A unit with no gradient stays where it is. One whose gradient overflows must not: it becomes
    // zero over zero, and the run is seen to have diverged.
    let heading = (gradient[at] - along * weights[at]) / max(length, 1e-30);
    weights[at] = select(0, cos(ANGLE) * weights[at] + sin(ANGLE) * heading, is_finite(length));
  }
  normalise(first, thread);
}
