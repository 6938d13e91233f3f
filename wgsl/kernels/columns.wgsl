// For kernels that work on units stored as the columns of an M × K matrix. A workgroup takes eight
// units, and the SLICES threads of each unit share its rows.

override M: u32;
override K: u32;
override STRIDE: u32;

const SLICES = 16u;

@group(0) @binding(0) var<storage, read_write> weights: array<f32>;

var<workgroup> parts: array<array<f32, SLICES>, 8>;

fn sum_slices(part: f32, thread: vec3u) -> f32 {
  workgroupBarrier();
  parts[thread.x][thread.y] = part;
  workgroupBarrier();
  var sum = 0.0;
  for (var i = 0u; i < SLICES; i++) {
    sum += parts[thread.x][i];
  }
  return sum;
}

// The index of this thread's first entry. The others follow it at intervals of NEXT, up to END.
fn first_entry(unit: u32, thread: vec3u) -> u32 {
  return select(END, thread.y * STRIDE + unit, unit < K);
}

const NEXT = SLICES * STRIDE;
const END = M * STRIDE;

fn normalise(first: u32, thread: vec3u) {
  var square = 0.0;
  for (var at = first; at < END; at += NEXT) {
    square += weights[at] * weights[at];
  }
  let length = sqrt(sum_slices(square, thread));
  for (var at = first; at < END; at += NEXT) {
    weights[at] /= length;
  }
}
