// The sweep for real GPUs. SHARERS threads share a patch, eight values each, so that loads coalesce.
// A tile of patches stays in registers between the product that projects it and the one that sums it.

override SHARERS: u32;
override ROWS: u32;
// The patches that each thread holds at once.
override DEPTH: u32;
override TILES: u32;
override GROUPS: u32;

const THREADS = SHARERS * ROWS;
const TILE = ROWS * DEPTH;
// Odd, so that threads which sum neighbouring patches use different memory banks.
const STRIDE = SHARERS | 1;
// The last sum has a plane for each of a thread's eight values, spaced for the same reason.
const PLANE = THREADS + SHARERS;

@group(0) @binding(1) var<storage, read> halves: array<vec4u>;
@group(0) @binding(2) var<storage, read> unit: array<mat2x4f>;
@group(0) @binding(3) var<storage, read_write> partials: array<f32>;

var<workgroup> parts: array<f32, max(TILE * STRIDE, 8 * PLANE)>;
var<workgroup> responses: array<vec2f, TILE>;

fn unpack(words: vec4u) -> mat2x4f {
  return mat2x4f(
    vec4f(unpack2x16float(words.x), unpack2x16float(words.y)),
    vec4f(unpack2x16float(words.z), unpack2x16float(words.w)),
  );
}

@compute @workgroup_size(THREADS)
fn main(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) group: vec3u) {
  let part = thread % SHARERS;
  let row = thread / SHARERS;
  let w = unit[part];
  // Looked at only after the first tile, so that no load waits for it.
  let ended = has_ended();

  var sum = mat2x4f();
  var curvature = 0.0;
  for (var tile = group.x; tile < TILES; tile += GROUPS) {
    var held: array<vec4u, DEPTH>;
    for (var i = 0u; i < DEPTH; i++) { // unrolled
      held[i] = halves[(tile * DEPTH + i) * THREADS + thread];
    }
    for (var i = 0u; i < DEPTH; i++) { // unrolled
      let z = unpack(held[i]);
      parts[(i * ROWS + row) * STRIDE + part] = dot(z[0], w[0]) + dot(z[1], w[1]);
    }
    workgroupBarrier();
    for (var sample = thread; sample < TILE; sample += THREADS) {
      var u = 0.0;
      for (var i = 0u; i < SHARERS; i++) { // unrolled
        u += parts[sample * STRIDE + i];
      }
      responses[sample] = respond(u, tile * TILE + sample);
    }
    workgroupBarrier();
    for (var i = 0u; i < DEPTH; i++) { // unrolled
      let response = responses[i * ROWS + row];
      sum += unpack(held[i]) * response.x;
      curvature += response.y;
    }
    if ended {
      return;
    }
  }

  if FIXED_POINT {
    sum -= w * curvature;
  }
  for (var i = 0u; i < 8; i++) { // unrolled
    parts[i * PLANE + thread] = sum[i / 4][i % 4];
  }
  workgroupBarrier();
  for (var value = row; value < 8; value += ROWS) {
    var total = 0.0;
    for (var i = 0u; i < ROWS; i++) { // unrolled
      total += parts[value * PLANE + i * SHARERS + part];
    }
    partials[8 * (SHARERS * group.x + part) + value] = total;
  }
}
