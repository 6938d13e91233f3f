// Marks the run as diverged if a unit is not finite, or has lost the unit length that it should have.

override K: u32;
override WIDTH: u32;
override UNIT_LENGTH: bool;

@group(0) @binding(0) var<storage, read> units: array<vec4f>;
@group(0) @binding(1) var<storage, read_write> progress: Progress;

var<workgroup> faulty: array<bool, 64>;

@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) thread: u32) {
  faulty[thread] = false;
  for (var unit = thread; unit < K; unit += 64) {
    var square = 0.0;
    for (var at = unit * WIDTH; at < (unit + 1) * WIDTH; at++) {
      square += dot(units[at], units[at]);
    }
    if !is_finite(square) || (UNIT_LENGTH && abs(square - 1) > 1e-3) {
      faulty[thread] = true;
    }
  }
  workgroupBarrier();
  if thread == 0 {
    for (var i = 0u; i < 64; i++) {
      progress.diverged |= u32(faulty[i]);
    }
  }
}
