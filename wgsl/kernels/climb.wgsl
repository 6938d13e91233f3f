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
override TOLERANCE: f32;
// At 0 the rate sets itself, by the constants below.
override RATE: f32;
override FIRST_ANGLE: f32;
override LARGEST_ANGLE: f32;
override SMALLEST_ANGLE: f32;
override SLOWER: f32;
override FASTER: f32;

// What a unit remembers of its last step: all zeros before the first.
struct Last {
  size: f32,
  rate: f32,
  heading: array<vec4f>,
}

// The same, as far as one thread holds it.
struct Stride {
  size: f32,
  rate: f32,
  heading: vec4f,
}

@group(0) @binding(1) var<storage, read> partials: array<vec4f>;
@group(0) @binding(2) var<storage, read> starts: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> progress: Progress;
// The climbing unit, where the sweep finds it without looking up its number.
@group(0) @binding(4) var<storage, read_write> unit: array<vec4f>;
@group(0) @binding(5) var<storage, read_write> units: array<vec4f>;
@group(0) @binding(6) var<storage, read_write> last: Last;

struct Moved {
  w: vec4f,
  // Before renormalising.
  length: f32,
  // A small step is not enough: beside a saddle steps are small too, but they grow.
  converged: bool,
  stride: Stride,
}

const ENDED = 0u;
const CLIMBING = 1u;
const FINISHED = 2u;

// One of those three, and the unit's number.
var<workgroup> verdict: vec2u;

// It falls when the gradient turns back, and otherwise grows.
fn own_rate(ascent_length: f32, agreement: f32, last_rate: f32) -> f32 {
  let size = max(ascent_length, 1e-30);
  let carried = last_rate * select(FASTER, SLOWER, agreement < 0);
  return min(select(FIRST_ANGLE / size, carried, last_rate > 0), LARGEST_ANGLE / size);
}

fn gradient_step(gradient: vec4f, w: vec4f, before: Stride) -> Moved {
  let whole = sum_columns(vec4f(dot(gradient, w), dot(gradient, gradient), 0, 0));
  let free = deflate(mat2x4f(gradient, w));
  let ascent = free[0] - whole.x * free[1];
  let sums = sum_columns(vec4f(
    dot(free[1], free[1]), dot(free[1], ascent), dot(ascent, ascent), dot(ascent, before.heading),
  ));
  let size = sqrt(sums.z);
  var converged = size < TOLERANCE * sqrt(whole.y) && size <= before.size;
  var rate = RATE;
  if RATE == 0 {
    rate = own_rate(size, sums.w, before.rate);
    // On a kink the gradient never vanishes, but the steps across it do.
    converged |= rate * size < SMALLEST_ANGLE;
    // A long step may have landed on the top, and the next would leave it.
    rate *= f32(!converged);
  }
  let length = sqrt(sums.x + rate * (2 * sums.y + rate * sums.z));
  return Moved((free[1] + rate * ascent) / length, length, converged, Stride(size, rate, ascent));
}

fn fixed_point_step(direction: vec4f, w: vec4f, before: Stride) -> Moved {
  let free = deflate(mat2x4f(direction, vec4f()))[0];
  let products = sum_columns(vec4f(dot(free, free), dot(free, w), 0, 0));
  let moved = free / sqrt(products.x);
  // Half the squared chord is 1 − |cos|, without the cancellation.
  let chord = moved - sign(products.y) * w;
  let size = sum_columns(vec4f(dot(chord, chord))).x / 2;
  let converged = size < TOLERANCE && size <= before.size;
  return Moved(moved, sqrt(products.x), converged, Stride(size, 0, vec4f()));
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

fn place(w: vec4f, index: u32, stride: Stride) {
  if slice == 0 {
    unit[column] = w;
    units[index * WIDTH + column] = w;
    last.heading[column] = stride.heading;
    if column == 0 {
      last.size = stride.size;
      last.rate = stride.rate;
    }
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
  let stride = Stride(last.size, last.rate, last.heading[column]);
  var part = vec4f();
  for (var i = 0u; i < SHARE; i++) { // unrolled
    let row = slice + i * SLICES;
    part += select(vec4f(), partials[min(row, PARTIALS - 1) * WIDTH + column], row < PARTIALS);
  }
  let mean = sum_slices(mat2x4f(part, vec4f()))[0] / f32(N);

  var moved: Moved;
  if FIXED_POINT {
    moved = fixed_point_step(mean, w, stride);
  } else {
    moved = gradient_step(mean, w, stride);
  }
  if thread == 0 {
    verdict = vec2u(ENDED, before.x);
    if before.x < K && before.w == 0 {
      verdict.x = judge(moved, before.x, before.y + 1, before.z + 1);
    }
  }

  // So that no thread is still to read what `place` writes.
  storageBarrier();
  let outcome = workgroupUniformLoad(&verdict);
  if outcome.x == CLIMBING {
    place(moved.w, outcome.y, moved.stride);
  } else if outcome.x == FINISHED {
    // This unit, cleaned of rounding errors, and then the next one's start.
    for (var index = outcome.y; index < min(outcome.y + 2, K); index++) {
      let w = in_complement(select(starts[index * WIDTH + column], moved.w, index == outcome.y));
      place(w, index, Stride());
      if index == outcome.y {
        add_to_found(w);
      }
    }
  }
}
