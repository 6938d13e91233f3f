// A colour tile as one colour times one pattern: the twin of gaborlab/analysis/colour.py.

import { isColour } from "./shape.js";
import { dot, norm, normalise, rowsOf } from "./vectors.js";

/**
 * What a fit has if its tile is in colour.
 * @typedef {object} Colour
 * @property {number} [red] With green and blue, a unit vector.
 * @property {number} [green]
 * @property {number} [blue]
 * @property {number} [chroma] The share of the tile's energy that lies off the grey axis.
 */

const CHROMATIC = 0.5;
const POSITIVE = Float64Array.of(1, 2, 4);
const SQUARINGS = 16;

/**
 * The leading singular vectors of the tile's pixels × channels matrix.
 * @param {ArrayLike<number>} tile
 */
export function separate(tile) {
  const pixels = rowsOf(Float64Array.from(tile), 3);
  const moments = new Float64Array(9);
  for (const pixel of pixels) {
    for (let i = 0; i < 9; i++) moments[i] += pixel[Math.floor(i / 3)] * pixel[i % 3];
  }
  if (!moments.some(Boolean)) moments.fill(1);
  const onAxis = moments.reduce((sum, value) => sum + value) / 3;
  const chroma = Math.max(0, 1 - onAxis / (moments[0] + moments[4] + moments[8]));
  const colour = leadingAxis(moments);
  const [red, green, blue] = colour;
  const pattern = Float64Array.from(pixels, (pixel) => dot(pixel, colour));
  return { pattern, red, green, blue, chroma };
}

/**
 * A tile with one value a pixel: itself if it is grey.
 * @param {ArrayLike<number>} tile
 * @param {import("./shape.js").Shape} shape
 */
export const patternOf = (tile, shape) => (isColour(shape) ? separate(tile).pattern : tile);

/** @param {Colour} fit */
export const isChromatic = ({ chroma = 0 }) => chroma > CHROMATIC;

/**
 * Degrees round the colour circle from red, up to 180, since a unit has both of two ends.
 * @param {Colour} fit
 */
export function hueOf({ red = 0, green = 0, blue = 0 }) {
  const angle = Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue);
  return ((angle * 180) / Math.PI + 180) % 180;
}

/** @param {Colour} fit */
export function colourName(fit) {
  if (!isChromatic(fit)) return "grey";
  return Math.abs(hueOf(fit) - 120) < 45 ? "green–magenta" : "blue–orange";
}

/**
 * Every row of a high power of a symmetric matrix lies along its leading eigenvector.
 * @param {Float64Array} moments 3 × 3
 */
function leadingAxis(moments) {
  let power = moments.slice();
  for (let round = 0; round < SQUARINGS; round++) {
    normalise(power);
    const rows = rowsOf(power, 3);
    power = power.map((_, i) => dot(rows[Math.floor(i / 3)], rows[i % 3]));
  }
  const longest = rowsOf(power, 3).reduce((one, other) => (norm(other) > norm(one) ? other : one));
  const length = dot(longest, POSITIVE) < 0 ? -norm(longest) : norm(longest);
  return longest.map((value) => value / length);
}
