// The units become the source's columns, at a length of 1.

@compute @workgroup_size(8, SLICES)
fn main(@builtin(global_invocation_id) id: vec3u) {
  take_part(id);
  hold_source();
  store_normalised();
}
