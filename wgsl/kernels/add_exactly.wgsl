// Adds stacked parts to a total that is kept as 4096 · high + low. Whole numbers up to 2²⁴ then add
// without rounding, 4096 at a time. Compensated summation would not survive a compiler's fast maths.

override LENGTH: u32;
override PARTS: u32;

@group(0) @binding(0) var<storage, read> parts: array<vec4f>;
@group(0) @binding(1) var<storage, read_write> high: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> low: array<vec4f>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var entry = id.x; entry < LENGTH; entry += 64 * groups.x) {
    for (var i = 0u; i < PARTS; i++) {
      let part = parts[i * LENGTH + entry];
      let whole = round(part * 0x1p-12f);
      high[entry] += whole;
      low[entry] += part - 4096 * whole;
    }
  }
}
