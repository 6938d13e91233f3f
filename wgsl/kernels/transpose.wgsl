// The source is ROWS × COLUMNS.

override ROWS: u32;
override COLUMNS: u32;

@group(0) @binding(0) var<storage, read> source: array<f32>;
@group(0) @binding(1) var<storage, read_write> result: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var i = id.x; i < ROWS * COLUMNS; i += 64 * groups.x) {
    result[i] = source[i % ROWS * COLUMNS + i / ROWS];
  }
}
