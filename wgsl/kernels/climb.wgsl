// The rest of a one-unit step, in one workgroup: sums the sweep's rows, deflates, moves, renormalises
// and tests convergence. When the unit is finished, freezes it and starts the next.

override N: u32;
override M: u32;
override K: u32;
override PARTIALS: u32;
// How many of those rows each slice adds.
override SHARE: u32;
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
  let free = deflate(mat2x4f(gradient, w));
  let ascent = free[0] - whole.x * free[1];
  let moved = free[1] + RATE * ascent;
  let lengths = sqrt(sum_columns(vec2f(dot(moved, moved), dot(ascent, ascent))));
  return Moved(moved / lengths.x, lengths.x, lengths.y < TOLERANCE * sqrt(whole.y));
}

fn fixed_point_step(direction: vec4f, w: vec4f) -> Moved {
  let free = deflate(mat2x4f(direction, vec4f()))[0];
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
    progress.age = iterations;
    return CLIMBING;
  }
  progress.age = 0;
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
  take_part(thread);

  // Loaded now and used last, so that waiting for them overlaps the work.
  var before = vec4u();
  if thread == 0 {
    before = vec4u(progress.found, progress.age, progress.step, progress.diverged);
  }
  let w = unit[column];
  var part = vec4f();
  for (var i = 0u; i < SHARE; i++) { // unrolled
    let row = slice + i * SLICES;
    part += select(vec4f(), partials[min(row, PARTIALS - 1) * WIDTH + column], row < PARTIALS);
  }
  let mean = sum_slices(mat2x4f(part, vec4f()))[0] / f32(N);

  var moved: Moved;
  if FIXED_POINT {
    moved = fixed_point_step(mean, w);
  } else {
    moved = gradient_step(mean, w);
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
    // This unit, cleaned of rounding errors, and then the next one's start.
    for (var index = outcome.y; index < min(outcome.y + 2, K); index++) {
      let w = in_complement(select(starts[index * WIDTH + column], moved.w, index == outcome.y));
      place(w, index);
      if index == outcome.y {
        add_to_found(w);
      }
    }
  }
}
