// Inverts a positive definite K × K matrix in place, by Gauss–Jordan elimination in one workgroup.
// Such a matrix needs no pivoting.

override K: u32;
override STRIDE: u32;

@group(0) @binding(0) var<storage, read_write> gram: array<f32>;

var<workgroup> pivot_row: array<f32, K>;
var<workgroup> pivot_column: array<f32, K>;

@compute @workgroup_size(16, 16)
fn main(@builtin(local_invocation_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  for (var k = 0u; k < K; k++) {
    for (var i = thread; i < K; i += 256) {
      pivot_row[i] = select(gram[k * STRIDE + i], 1, i == k) / gram[k * STRIDE + k];
      pivot_column[i] = select(gram[i * STRIDE + k], -1, i == k);
    }
    workgroupBarrier();
    storageBarrier();
    for (var row = id.y; row < K; row += 16) {
      for (var column = id.x; column < K; column += 16) {
        let at = row * STRIDE + column;
        let kept = select(gram[at], 0, row == k || column == k);
        gram[at] = kept - pivot_column[row] * pivot_row[column];
      }
    }
    workgroupBarrier();
    storageBarrier();
  }
}
