// Where a run stands. The executors read it with every snapshot.

struct Tally {
  iterations: u32,
  converged: u32,
}

struct Progress {
  step: u32,
  // Units that are finished. The run is done when all are.
  found: u32,
  diverged: u32,
  // The climbing unit's steps. Its tally has them too, but finding that takes a second load.
  age: u32,
  tallies: array<Tally>,
}

// By the exponent's bits, because compilers may take x != x to be false.
fn is_finite(x: f32) -> bool {
  return (bitcast<u32>(x) & 0x7f800000u) != 0x7f800000u;
}
