// The rest of a one-unit step, in one workgroup: sums the sweep's rows, deflates, moves, renormalises
// and tests convergence. When the unit is finished, freezes it and starts the next.

override N: u32;
override M: u32;
override K: u32;
override PARTIALS: u32;
override FIXED_POINT: bool;
override STEPS: u32;
override RATE: f32;
override TOLERANCE: f32;

@group(0) @binding(1) var<storage, read> partials: array<vec4f>;
@group(0) @binding(2) var<storage, read> starts: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> progress: Progress;
// The climbing unit, where the sweep finds it without looking up its number.
@group(0) @binding(4) var<storage, read_write> unit: array<vec4f>;
@group(0) @binding(5) var<storage, read_write> units: array<vec4f>;

struct Moved {
  w: vec4f,
  // Before renormalising.
  length: f32,
  converged: bool,
}

const ENDED = 0u;
const CLIMBING = 1u;
const FINISHED = 2u;

// One of those three, and the unit's number.
var<workgroup> verdict: vec2u;

fn gradient_step(gradient: vec4f, w: vec4f) -> Moved {
  let whole = sum_columns(vec2f(dot(gradient, w), dot(gradient, gradient)));
  let free = deflate_pair();
  let ascent = free[0] - whole.x * free[1];
  let moved = free[1] + RATE * ascent;
  let lengths = sqrt(sum_columns(vec2f(dot(moved, moved), dot(ascent, ascent))));
  return Moved(moved / lengths.x, lengths.x, lengths.y < TOLERANCE * sqrt(whole.y));
}

fn fixed_point_step(w: vec4f) -> Moved {
  let free = deflate_pair()[0];
  let products = sum_columns(vec2f(dot(free, free), dot(free, w)));
  let moved = free / sqrt(products.x);
  // Half the squared chord is 1 − |cos|, without the cancellation.
  let chord = moved - sign(products.y) * w;
  return Moved(moved, sqrt(products.x), sum_columns(vec2f(dot(chord, chord))).x / 2 < TOLERANCE);
}

fn judge(moved: Moved, found: u32, iterations: u32, step: u32) -> u32 {
  progress.step = step;
  if !is_finite(moved.length) || moved.length == 0 {
    progress.diverged = 1;
    return ENDED;
  }
  // The last unit of a complete basis has nowhere to go.
  let converged = moved.converged || found == M - 1;
  progress.tallies[found] = Tally(iterations, u32(converged));
  if !converged && iterations < STEPS {
    return CLIMBING;
  }
  progress.found = found + 1;
  return FINISHED;
}

fn place(w: vec4f, index: u32) {
  if slice == 0 {
    unit[column] = w;
    units[index * WIDTH + column] = w;
  }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(local_invocation_index) thread: u32) {
  column = thread % WIDTH;
  slice = thread / WIDTH;

  // Loaded now and used last, so that waiting for them overlaps the work.
  var before = vec4u();
  if thread == 0 {
    let found = progress.found;
    let iterations = progress.tallies[min(found, K - 1)].iterations;
    before = vec4u(found, iterations, progress.step, progress.diverged);
  }
  var part = mat2x4f();
  if slice == 0 {
    part[1] = unit[column];
  }
  for (var row = slice; row < PARTIALS; row += SLICES) {
    part[0] += partials[row * WIDTH + column];
  }
  part[0] /= f32(N);
  let sums = sum_slices(part);

  var moved: Moved;
  if FIXED_POINT {
    moved = fixed_point_step(sums[1]);
  } else {
    moved = gradient_step(sums[0], sums[1]);
  }
  if thread == 0 {
    verdict = vec2u(ENDED, before.x);
    if before.x < K && before.w == 0 {
      verdict.x = judge(moved, before.x, before.y + 1, before.z + 1);
    }
  }

  let outcome = workgroupUniformLoad(&verdict);
  if outcome.x == CLIMBING {
    place(moved.w, outcome.y);
  } else if outcome.x == FINISHED {
    let frozen = in_complement(moved.w);
    place(frozen, outcome.y);
    add_to_found(frozen);
    if outcome.y + 1 < K {
      place(in_complement(starts[(outcome.y + 1) * WIDTH + column]), outcome.y + 1);
    }
  }
}
