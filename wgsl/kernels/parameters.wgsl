// The numbers of an objective that is being steered. They change without a new shader.

@group(0) @binding(15) var<storage, read> parameters: array<f32>;

fn parameter(i: u32) -> f32 {
  return parameters[i];
}
