// Cuts this step's fresh patches out of the images, where gaborlab/data/patches.py would.

override IMAGES: u32;
// The values in a patch, and the pixels in one of its rows.
override M: u32;
override SIDE: u32;
override BATCH: u32;
override STRIDE: u32;

// Patch positions are numbered image by image and row by row.
struct Image {
  // The number of positions in this image and in those before it.
  end: u32,
  // The index in `pixels` of its first position.
  corner: u32,
  width: u32,
  // The positions in one row.
  columns: u32,
}

@group(0) @binding(0) var<storage, read> progress: Progress;
@group(0) @binding(1) var<storage, read> pixels: array<f32>;
@group(0) @binding(2) var<storage, read> grid: array<Image>;
@group(0) @binding(3) var<storage, read_write> batch: array<f32>;

fn image_with(position: u32) -> u32 {
  var low = 0u;
  var high = IMAGES - 1;
  while low < high {
    let middle = (low + high) / 2;
    if grid[middle].end > position {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  // A patch is SIDE × SIDE × channels. A sample that is not a patch is one row of M values.
  let channels = max(M / SIDE / SIDE, 1u);
  for (var i = id.x; i < BATCH * M; i += 64 * groups.x) {
    let sample = i / M;
    let value = i % M;
    let pixel = value / channels;
    var position = random_below(grid[IMAGES - 1].end, PATCHES, progress.step * BATCH + sample);
    let index = image_with(position);
    if index > 0 {
      position -= grid[index - 1].end;
    }
    let image = grid[index];
    let row = position / image.columns + pixel / SIDE;
    let column = position % image.columns + pixel % SIDE;
    let first = (image.corner + row * image.width + column) * channels;
    batch[sample * STRIDE + value] = pixels[first + value % channels];
  }
}
