// For kernels that work on units stored as the columns of an M × K matrix. A workgroup takes eight
// units. The SLICES threads of each unit share its rows, and each holds up to SHARE of them.

override M: u32;
override K: u32;
override STRIDE: u32;
override SHARE: u32;

const SLICES = 32u;

@group(0) @binding(0) var<storage, read_write> weights: array<f32>;
@group(0) @binding(1) var<storage, read> source: array<f32>;

var<workgroup> parts: array<array<f32, 8>, SLICES>;
var<private> unit: u32;
var<private> slice: u32;
var<private> held: array<f32, SHARE>;

fn take_part(id: vec3u) {
  unit = id.x;
  slice = id.y;
}

fn entry(i: u32) -> u32 {
  return min(slice + i * SLICES, M - 1) * STRIDE + unit;
}

fn is_present(i: u32) -> bool {
  return slice + i * SLICES < M && unit < K;
}

fn sum_slices(part: f32) -> f32 {
  workgroupBarrier();
  parts[slice][unit % 8] = part;
  workgroupBarrier();
  var sum = 0.0;
  for (var i = 0u; i < 32; i++) { // unrolled
    sum += parts[i][unit % 8];
  }
  return sum;
}

fn length_of_held() -> f32 {
  var square = 0.0;
  for (var i = 0u; i < SHARE; i++) { // unrolled
    square += held[i] * held[i];
  }
  return sqrt(sum_slices(square));
}

fn hold_source() {
  for (var i = 0u; i < SHARE; i++) { // unrolled
    held[i] = select(0, source[entry(i)], is_present(i));
  }
}

fn store_normalised() {
  let length = length_of_held();
  for (var i = 0u; i < SHARE; i++) { // unrolled
    if is_present(i) {
      weights[entry(i)] = held[i] / length;
    }
  }
}
