// What the sweeps share. A sweep is one pass over the patches for one unit w. It leaves rows of
// partial sums of G′(w·z) z, less G″(w·z) w for the fixed-point rule.

override N: u32;
override K: u32;
override FIXED_POINT: bool;
// A rate that sets itself has no use for the scale of G.
override OWN_RATE: bool;

@group(0) @binding(0) var<storage, read> progress: Progress;

fn has_ended() -> bool {
  return progress.found == K || progress.diverged != 0;
}

// G′ and G″ at a patch's projection; zero for the padding after the last patch.
fn respond(u: f32, sample: u32) -> vec2f {
  var response = vec2f();
  if FIXED_POINT {
    response = vec2f(dG(u), ddG(u));
  } else if OWN_RATE {
    response.x = objective_heading(u);
  } else {
    response.x = dG(u);
  }
  return select(vec2f(), response, sample < N);
}
