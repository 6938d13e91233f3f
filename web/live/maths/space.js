// The twin of Space in gaborlab/data/whitening.py.

import { multiplyRows, transpose } from "../../shared/vectors.js";

const RANK_TOLERANCE = 1e-12;

/**
 * Coordinates z = scales⁻¹ · axes · (x − mean).
 * @typedef {object} Space
 * @property {Float32Array} mean
 * @property {Float32Array} whitening dims × pixels: from a centred patch to z.
 * @property {Float32Array} basis pixels × dims: from a unit to what it adds to a patch.
 * @property {Float32Array} filters pixels × dims: from a unit to what it multiplies a patch by.
 */

/**
 * The top `dims` components, whitened or else on one scale that averages unit variance.
 * @param {import("./components.js").PrincipalComponents} components
 * @param {{dims: number, floor: number, whiten: boolean}} knobs
 * @returns {Space}
 */
export function spaceOf({ mean, variances, axes }, { dims, floor, whiten }) {
  const rank = variances.filter((variance) => variance > RANK_TOLERANCE * variances[0]).length;
  if (dims > rank) {
    throw new RangeError(`M is ${dims}, but the data vary in only ${rank} independent directions.`);
  }
  const kept = variances.slice(0, dims);
  const average = kept.reduce((sum, variance) => sum + variance) / dims;
  const scales = kept.map((own) => Math.sqrt(whiten ? Math.max(own, floor * kept[0]) : average));
  const pixels = mean.length;
  const top = axes.subarray(0, dims * pixels);
  const whitening = Float32Array.from(top, (value, i) => value / scales[Math.floor(i / pixels)]);
  const colouring = Float32Array.from(top, (value, i) => value * scales[Math.floor(i / pixels)]);
  return {
    mean: Float32Array.from(mean),
    whitening,
    basis: transpose(colouring, pixels),
    filters: transpose(whitening, pixels),
  };
}

/**
 * Rows of units as rows of pixels. With no space, the units are in pixels already.
 * @param {Space | null} space
 * @param {Float32Array} units
 * @param {"basis" | "filters"} view
 */
export function toPixels(space, units, view) {
  return space ? multiplyRows(units, space[view], space[view].length / space.mean.length) : units;
}
