// The twin of gaborlab/common/random.py: a seed means the same patches and starts here as it does there.

import { normalise, rowsOf } from "../../shared/vectors.js";

export const Stream = Object.freeze({ PATCHES: 1, STARTS: 2, SIGNS: 4 });

/** @param {number} word */
function mix(word) {
  word = Math.imul(word ^ (word >>> 16), 0x7feb352d);
  word = Math.imul(word ^ (word >>> 15), 0x846ca68b);
  return (word ^ (word >>> 16)) >>> 0;
}

/**
 * @param {number} seed
 * @param {number} stream
 * @returns {(counter: number) => number} the uniform 32-bit word of each counter
 */
export function bits(seed, stream) {
  const key = mix(mix(seed) + stream);
  return (counter) => mix(mix(counter + key) ^ key);
}

/**
 * @param {number} seed
 * @param {number} stream
 * @param {number} count
 */
export function normals(seed, stream, count) {
  const word = bits(seed, stream);
  const uniform = (/** @type {number} */ counter) => (word(counter) + 0.5) / 2 ** 32;
  return Float64Array.from(
    { length: count },
    (_, i) => Math.sqrt(-2 * Math.log(uniform(2 * i))) * Math.cos(2 * Math.PI * uniform(2 * i + 1)),
  );
}

/**
 * The starts of a run: `count` rows, uniform on the unit sphere.
 * @param {number} seed
 * @param {number} count
 * @param {number} dims
 */
export function randomDirections(seed, count, dims) {
  const values = normals(seed, Stream.STARTS, count * dims);
  for (const row of rowsOf(values, dims)) normalise(row);
  return Float32Array.from(values);
}
