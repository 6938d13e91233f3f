// The twin of gaborlab/data/patches.py.

import { channelsOf, sideOf, valuesIn } from "../../shared/shape.js";
import { bits, Stream } from "./random.js";

/** @typedef {number[]} PatchShape [side, side], or in colour [side, side, 3]. */

/** @typedef {{grid: PatchGrid, seed: number, count: number}} Sample A seed's first patches. */

/**
 * @typedef {object} ImageSet
 * @property {string} name
 * @property {Uint8Array | Float32Array} pixels Every image, row by row. Bytes stand for 0 to 1.
 * @property {number} channels The values in each pixel.
 * @property {[number, number][]} shapes The height and width of each image.
 * @property {number} border Pixels along each edge that no patch may touch.
 * @property {boolean} spectrallyWhitened
 */

/**
 * All patch positions, numbered image by image and row by row.
 * @typedef {object} PatchGrid
 * @property {ImageSet["pixels"]} pixels
 * @property {PatchShape} shape
 * @property {Int32Array} ends For each image, the positions in it and in those before it.
 * @property {Int32Array} firsts For each image, the number of its first position.
 * @property {Int32Array} corners For each image, the number of the pixel at its first position.
 * @property {Int32Array} widths
 * @property {Int32Array} columns For each image, the positions in one row.
 */

/**
 * @param {ImageSet} images
 * @param {number} side
 * @returns {PatchGrid}
 */
export function patchGrid({ name, pixels, channels, shapes, border }, side) {
  const table = () => new Int32Array(shapes.length);
  const [ends, firsts, corners, widths, columns] = [table(), table(), table(), table(), table()];
  const margin = 2 * border + side - 1;
  let positions = 0;
  let start = 0;
  shapes.forEach(([height, width], image) => {
    if (Math.min(height, width) <= margin) {
      throw new RangeError(
        `${name} has an image of ${width} × ${height} pixels, ` +
          `which is too small for patches of ${side} × ${side}.`,
      );
    }
    firsts[image] = positions;
    positions += (height - margin) * (width - margin);
    ends[image] = positions;
    corners[image] = start + border * (width + 1);
    widths[image] = width;
    columns[image] = width - margin;
    start += height * width;
  });
  return {
    pixels,
    shape: channels > 1 ? [side, side, channels] : [side, side],
    ends,
    firsts,
    corners,
    widths,
    columns,
  };
}

/**
 * @param {Int32Array} ends
 * @param {number} position
 */
function imageAt(ends, position) {
  // Right at once where the images are all of one size.
  const guess = Math.floor(position / ends[0]);
  if (guess > 0 && guess < ends.length && ends[guess - 1] <= position && position < ends[guess]) {
    return guess;
  }
  let low = 0;
  let high = ends.length - 1;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (ends[middle] > position) high = middle;
    else low = middle + 1;
  }
  return low;
}

/**
 * Where patches `start` up to `stop` of the seed's endless sample lie: for each, the index in
 * `pixels` of its first value, and the distance from one of its rows to the next.
 * @param {PatchGrid} grid
 * @param {number} seed
 * @param {number} start
 * @param {number} stop
 */
export function placesOf({ shape, ends, firsts, corners, widths, columns }, seed, start, stop) {
  const word = bits(seed, Stream.PATCHES);
  const places = new Uint32Array(2 * (stop - start));
  for (let counter = start, filled = 0; counter < stop; counter++) {
    const position = word(counter) % ends[ends.length - 1];
    const image = imageAt(ends, position);
    const within = position - firsts[image];
    const row = Math.floor(within / columns[image]);
    const corner = corners[image] + row * widths[image] + (within % columns[image]);
    places[filled++] = corner * channelsOf(shape);
    places[filled++] = widths[image] * channelsOf(shape);
  }
  return places;
}

/**
 * Those patches, one in each row.
 * @param {PatchGrid} grid
 * @param {number} seed
 * @param {number} start
 * @param {number} stop
 */
export function drawPatches(grid, seed, start, stop) {
  const { pixels, shape } = grid;
  const places = placesOf(grid, seed, start, stop);
  const scale = pixels instanceof Uint8Array ? 1 / 255 : 1;
  const run = sideOf(shape) * channelsOf(shape);
  const patches = new Float32Array((stop - start) * valuesIn(shape));
  for (let place = 0, filled = 0; place < places.length; place += 2) {
    for (let row = 0, at = places[place]; row < sideOf(shape); row++, at += places[place + 1]) {
      for (let i = 0; i < run; i++) patches[filled++] = pixels[at + i] * scale;
    }
  }
  return patches;
}
