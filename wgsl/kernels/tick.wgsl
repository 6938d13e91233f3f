// Counts a step of a method that moves all its units at once.

override K: u32;
override STEPS: u32;

@group(0) @binding(0) var<storage, read_write> progress: Progress;

@compute @workgroup_size(1)
fn main() {
  progress.step++;
  if progress.step == STEPS {
    progress.found = K;
  }
}
