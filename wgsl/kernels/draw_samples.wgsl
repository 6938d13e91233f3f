// Copies this step's minibatch out of the N samples.

override N: u32;
override BATCH: u32;
override WIDTH: u32;

@group(0) @binding(0) var<storage, read> progress: Progress;
@group(0) @binding(1) var<storage, read> samples: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> batch: array<vec4f>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var i = id.x; i < BATCH * WIDTH; i += 64 * groups.x) {
    let sample = random_below(N, BATCHES, progress.step * BATCH + i / WIDTH);
    batch[i] = samples[sample * WIDTH + i % WIDTH];
  }
}
