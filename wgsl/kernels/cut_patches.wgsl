// Cuts a chunk of patches out of the images. Each row ends in a 1, so that a product with the chunk
// also gives the patches' sums, or subtracts their mean.

override ROWS: u32;
override STRIDE: u32;
override SIDE: u32;
override CHANNELS: u32;
// Otherwise the pixels are f32.
override BYTES: bool;
override OFFSET: f32;

const RUN = SIDE * CHANNELS;
const FEATURES = SIDE * RUN;

// In values, not pixels. A width of 0 marks a row after the last patch.
struct Place {
  corner: u32,
  width: u32,
}

@group(0) @binding(0) var<storage, read> pixels: array<u32>;
@group(0) @binding(1) var<storage, read> places: array<Place>;
@group(0) @binding(2) var<storage, read_write> chunk: array<f32>;

fn level(at: u32) -> f32 {
  if BYTES {
    return f32((pixels[at / 4] >> (8 * (at % 4))) & 255);
  }
  return bitcast<f32>(pixels[at]);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var i = id.x; i < ROWS * STRIDE; i += 64 * groups.x) {
    let place = places[i / STRIDE];
    let feature = i % STRIDE;
    var value = f32(feature == FEATURES);
    if feature < FEATURES {
      value = level(place.corner + feature / RUN * place.width + feature % RUN) - OFFSET;
    }
    chunk[i] = select(0, value, place.width != 0);
  }
}
