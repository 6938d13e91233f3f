// The generator of gaborlab/common/random.py: each number is a hash of the seed, a stream and a counter.

override SEED: u32;

const PATCHES = 1u;
const BATCHES = 3u;

fn scramble(word: u32) -> u32 {
  let once = (word ^ (word >> 16)) * 0x7feb352du;
  let twice = (once ^ (once >> 15)) * 0x846ca68bu;
  return twice ^ (twice >> 16);
}

fn random_below(bound: u32, stream: u32, counter: u32) -> u32 {
  let key = scramble(scramble(SEED) + stream);
  return scramble(scramble(counter + key) ^ key) % bound;
}
