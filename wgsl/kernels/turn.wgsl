// Turns every unit by a fixed angle towards its gradient, which is in `source`.

override ANGLE: f32;

@compute @workgroup_size(8, SLICES)
fn main(@builtin(global_invocation_id) id: vec3u) {
  take_part(id);
  hold_source();
  var w: array<f32, SHARE>;
  var part = 0.0;
  for (var i = 0u; i < SHARE; i++) { // unrolled
    w[i] = select(0, weights[entry(i)], is_present(i));
    part += held[i] * w[i];
  }
  let along = sum_slices(part);
  for (var i = 0u; i < SHARE; i++) { // unrolled
    held[i] -= along * w[i];
  }
  let length = length_of_held();
  for (var i = 0u; i < SHARE; i++) { // unrolled
    // A unit with no gradient stays where it is. One whose gradient overflows must not: it becomes
    // zero over zero, and the run is seen to have diverged.
    let heading = held[i] / max(length, 1e-30);
    held[i] = select(0, cos(ANGLE) * w[i] + sin(ANGLE) * heading, is_finite(length));
  }
  store_normalised();
}
