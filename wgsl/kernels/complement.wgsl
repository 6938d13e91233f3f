// Vector algebra for one workgroup, in the complement of the found units. A thread of the first slice
// holds the four entries of each vector that are in its column. The other slices help with long sums.

override WIDTH: u32;
override SLICES: u32;
// The 4 × 4 blocks of the projector that each thread takes.
override BLOCKS: u32;

const THREADS = WIDTH * SLICES;

// Σ wwᵀ over the found units, so that deflating takes one product however many there are.
@group(0) @binding(0) var<storage, read_write> projector: array<vec4f>;

var<private> column: u32;
var<private> slice: u32;
// This thread's share of the projector.
var<private> blocks: array<mat4x4f, BLOCKS>;
var<workgroup> firsts: array<vec4f, THREADS>;
var<workgroup> seconds: array<vec4f, THREADS>;
// Two whole vectors, which every thread can read.
var<workgroup> pair: array<mat2x4f, WIDTH>;
var<workgroup> terms: array<vec4f, WIDTH>;

fn block_number(i: u32) -> u32 {
  return min(slice + i * SLICES, WIDTH - 1);
}

// The loads are on their way while other work is done.
fn take_part(thread: u32) {
  column = thread % WIDTH;
  slice = thread / WIDTH;
  for (var i = 0u; i < BLOCKS; i++) { // unrolled
    let at = 4 * block_number(i) * WIDTH + column;
    blocks[i] = mat4x4f(
      projector[at], projector[at + WIDTH], projector[at + 2 * WIDTH], projector[at + 3 * WIDTH],
    );
  }
}

// Adds up two vectors over the slices.
fn sum_slices(part: mat2x4f) -> mat2x4f {
  firsts[slice * WIDTH + column] = part[0];
  seconds[slice * WIDTH + column] = part[1];
  workgroupBarrier();
  var sum = mat2x4f();
  if slice == 0 {
    for (var i = 0u; i < SLICES; i++) { // unrolled
      sum += mat2x4f(firsts[i * WIDTH + column], seconds[i * WIDTH + column]);
    }
  }
  return sum;
}

fn sum_columns(term: vec4f) -> vec4f {
  workgroupBarrier();
  if slice == 0 {
    terms[column] = term;
  }
  workgroupBarrier();
  var sum = vec4f();
  if slice == 0 {
    for (var i = 0u; i < WIDTH; i++) { // unrolled
      sum += terms[i];
    }
  }
  return sum;
}

fn share(vectors: mat2x4f) {
  if slice == 0 {
    pair[column] = vectors;
  }
  workgroupBarrier();
}

// Two vectors, less their parts along the found units.
fn deflate(vectors: mat2x4f) -> mat2x4f {
  share(vectors);
  var along = mat2x4f();
  for (var i = 0u; i < BLOCKS; i++) { // unrolled
    along += blocks[i] * (pair[block_number(i)] * f32(slice + i * SLICES < WIDTH));
  }
  return vectors - sum_slices(along);
}

fn in_complement(vector: vec4f) -> vec4f {
  var rest = vector;
  // Twice, because one pass leaves rounding errors that are large beside a small remainder.
  for (var time = 0; time < 2; time++) {
    rest = deflate(mat2x4f(rest, vec4f()))[0];
  }
  return rest / sqrt(sum_columns(vec4f(dot(rest, rest))).x);
}

fn add_to_found(w: vec4f) {
  share(mat2x4f(w, w));
  storageBarrier();
  for (var i = 0u; i < BLOCKS; i++) { // unrolled
    if slice + i * SLICES < WIDTH {
      let own = pair[column][0];
      let rows = pair[block_number(i)][0];
      blocks[i] += mat4x4f(rows.x * own, rows.y * own, rows.z * own, rows.w * own);
      let at = 4 * block_number(i) * WIDTH + column;
      projector[at] = blocks[i][0];
      projector[at + WIDTH] = blocks[i][1];
      projector[at + 2 * WIDTH] = blocks[i][2];
      projector[at + 3 * WIDTH] = blocks[i][3];
    }
  }
  workgroupBarrier();
}
