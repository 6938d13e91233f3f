// Gives every unit a length of 1.

@compute @workgroup_size(8, SLICES)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) thread: vec3u) {
  normalise(first_entry(id.x, thread), thread);
}
