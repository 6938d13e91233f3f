// Vector algebra for one workgroup, in the complement of the found units. A thread holds the four
// entries of each vector that are in its column; the SLICES threads of a column share long sums.

override WIDTH: u32;
override SLICES: u32;

const THREADS = WIDTH * SLICES;

// Σ wwᵀ over the found units, so that deflating takes one product however many there are. Each
// thread reads only the entries that it writes.
@group(0) @binding(0) var<storage, read_write> projector: array<vec4f>;

var<private> column: u32;
var<private> slice: u32;
var<workgroup> parts: array<mat2x4f, THREADS>;
// Two whole vectors, which every thread can read.
var<workgroup> pair: array<mat2x4f, WIDTH>;
var<workgroup> terms: array<vec2f, WIDTH>;

// Adds up two vectors over the slices, and leaves them in `pair`.
fn sum_slices(part: mat2x4f) -> mat2x4f {
  parts[slice * WIDTH + column] = part;
  workgroupBarrier();
  if slice == 0 {
    var sum = part;
    for (var i = 1u; i < SLICES; i++) {
      sum += parts[i * WIDTH + column];
    }
    pair[column] = sum;
  }
  workgroupBarrier();
  return pair[column];
}

fn sum_columns(term: vec2f) -> vec2f {
  workgroupBarrier();
  if slice == 0 {
    terms[column] = term;
  }
  workgroupBarrier();
  var sum = vec2f();
  for (var i = 0u; i < WIDTH; i++) {
    sum += terms[i];
  }
  return sum;
}

fn in_first_slice(vector: vec4f) -> vec4f {
  return select(vec4f(), vector, slice == 0);
}

fn share(vector: vec4f) {
  sum_slices(mat2x4f(in_first_slice(vector), vec4f()));
}

// Removes from both vectors in `pair` their parts along the found units.
fn deflate_pair() -> mat2x4f {
  var part = mat2x4f(in_first_slice(pair[column][0]), in_first_slice(pair[column][1]));
  for (var block = slice; block < WIDTH; block += SLICES) {
    let at = 4 * block * WIDTH + column;
    part -= mat4x4f(
      projector[at], projector[at + WIDTH], projector[at + 2 * WIDTH], projector[at + 3 * WIDTH],
    ) * pair[block];
  }
  return sum_slices(part);
}

fn in_complement(vector: vec4f) -> vec4f {
  share(vector);
  // Twice, because one pass leaves rounding errors that are large beside a small remainder.
  deflate_pair();
  let rest = deflate_pair()[0];
  return rest / sqrt(sum_columns(vec2f(dot(rest, rest))).x);
}

fn add_to_found(w: vec4f) {
  share(w);
  for (var block = slice; block < WIDTH; block += SLICES) {
    for (var i = 0u; i < 4; i++) {
      projector[(4 * block + i) * WIDTH + column] += pair[block][0][i] * w;
    }
  }
}
