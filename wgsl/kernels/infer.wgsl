// All of sparse coding's inference in one dispatch: Nesterov's method on u = a/σ, from zero.
// A workgroup takes up to four patches. Four threads share the sums for each four units, so that
// every coefficient which a thread loads serves four; and each of them moves one patch's units.

override K: u32;
// The units, in fours.
override WIDTH: u32;
override BATCH: u32;
override STEPS: u32;
override SIGMA: f32;
override NOISE_VARIANCE: f32;
override PRIOR: f32;
// More patches together share each load of the Gram matrix. Fewer occupy more of a large GPU.
override TOGETHER: u32;
// So many of a thread's 4 × 4 blocks of that matrix stay in registers, so that the rest fit the cache.
override HELD: u32;
override REST: u32;

@group(0) @binding(0) var<storage, read> gram: array<vec4f>;
// Each patch's product with each unit.
@group(0) @binding(1) var<storage, read> matched: array<vec4f>;
@group(0) @binding(2) var<storage, read> step_size: f32;
@group(0) @binding(3) var<storage, read_write> coefficients: array<vec4f>;

// Past WIDTH it is zero, for the threads whose last block lies beyond the matrix.
const SPAN = 4 * (HELD + REST);
var<workgroup> everyone: array<vec4f, SPAN * TOGETHER>;
var<workgroup> parts: array<vec4f, 4 * WIDTH * TOGETHER>;

var<private> column: u32;
var<private> quarter: u32;
var<private> sums: array<vec4f, TOGETHER>;

fn block(number: u32) -> mat4x4f {
  let at = 4 * min(quarter + 4 * number, WIDTH - 1) * WIDTH + column;
  return mat4x4f(gram[at], gram[at + WIDTH], gram[at + 2 * WIDTH], gram[at + 3 * WIDTH]);
}

fn add_block(overlaps: mat4x4f, number: u32) {
  for (var i = 0u; i < TOGETHER; i++) { // unrolled
    let u = everyone[i * SPAN + quarter + 4 * number];
    sums[i] = sums[i] + u.x * overlaps[0] + u.y * overlaps[1] + u.z * overlaps[2] + u.w * overlaps[3];
  }
}

@compute @workgroup_size(4 * WIDTH)
fn main(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) group: vec3u) {
  column = thread % WIDTH;
  quarter = thread / WIDTH;
  let moves = quarter < TOGETHER;
  let sample = TOGETHER * (first_group.x + group.x) + min(quarter, TOGETHER - 1);
  let real = vec4(sample < BATCH) & (4 * column + vec4u(0, 1, 2, 3) < vec4(K));
  let drive = matched[sample * WIDTH + column] / SIGMA;
  let size = step_size;
  var held: array<mat4x4f, HELD>;
  for (var i = 0u; i < HELD; i++) { // unrolled
    held[i] = block(i);
  }
  for (var at = thread; at < SPAN * TOGETHER; at += 4 * WIDTH) {
    everyone[at] = vec4f();
  }

  var u = vec4f();
  var ahead = vec4f();
  for (var step = 0u; step < STEPS; step++) {
    workgroupBarrier();
    sums = array<vec4f, TOGETHER>();
    for (var i = 0u; i < HELD; i++) { // unrolled
      add_block(held[i], i);
    }
    for (var i = 0u; i < REST; i++) { // unrolled
      add_block(block(HELD + i), HELD + i);
    }
    for (var i = 0u; i < TOGETHER; i++) { // unrolled
      parts[4 * WIDTH * i + thread] = sums[i];
    }
    var pull = vec4f();
    if moves {
      pull = PRIOR * vec4f(dG(ahead.x), dG(ahead.y), dG(ahead.z), dG(ahead.w));
    }
    let momentum = f32(step) / f32(step + 3);
    workgroupBarrier();
    if moves {
      let at = 4 * WIDTH * quarter + column;
      let explained = parts[at] + parts[at + WIDTH] + parts[at + 2 * WIDTH] + parts[at + 3 * WIDTH];
      let descent = (drive - explained) * (1 / NOISE_VARIANCE) + pull;
      let moved = select(vec4f(), ahead + size * descent, real);
      ahead = moved + momentum * (moved - u);
      u = moved;
      everyone[quarter * SPAN + column] = ahead;
    }
  }

  if moves {
    coefficients[sample * WIDTH + column] = SIGMA * u;
  }
}
