// The twin of gaborlab/data/patches.py.

import { bits, Stream } from "./random.js";

/**
 * @typedef {object} ImageSet
 * @property {string} name
 * @property {Uint8Array | Float32Array} pixels Every image, row by row. Bytes stand for 0 to 1.
 * @property {[number, number][]} shapes The height and width of each image.
 * @property {number} border Pixels along each edge that no patch may touch.
 * @property {boolean} spectrallyWhitened
 */

/**
 * All patch positions, numbered image by image and row by row.
 * @typedef {object} PatchGrid
 * @property {ImageSet["pixels"]} pixels
 * @property {number} size
 * @property {Int32Array} ends For each image, the positions in it and in those before it.
 * @property {Int32Array} firsts For each image, the number of its first position.
 * @property {Int32Array} corners For each image, the index in `pixels` of its first position.
 * @property {Int32Array} widths
 * @property {Int32Array} columns For each image, the positions in one row.
 */

/**
 * @param {ImageSet} images
 * @param {number} size
 * @returns {PatchGrid}
 */
export function patchGrid({ name, pixels, shapes, border }, size) {
  const table = () => new Int32Array(shapes.length);
  const [ends, firsts, corners, widths, columns] = [table(), table(), table(), table(), table()];
  const margin = 2 * border + size - 1;
  let positions = 0;
  let start = 0;
  shapes.forEach(([height, width], image) => {
    if (Math.min(height, width) <= margin) {
      throw new RangeError(
        `${name} has an image of ${width} × ${height} pixels, ` +
          `which is too small for patches of ${size} × ${size}.`,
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
  return { pixels, size, ends, firsts, corners, widths, columns };
}

/**
 * @param {Int32Array} ends
 * @param {number} position
 */
function imageAt(ends, position) {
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
 * Patches `start` up to `stop` of the seed's endless sample, one in each row.
 * @param {PatchGrid} grid
 * @param {number} seed
 * @param {number} start
 * @param {number} stop
 */
export function drawPatches(grid, seed, start, stop) {
  const { pixels, size, ends, firsts, corners, widths, columns } = grid;
  const word = bits(seed, Stream.PATCHES);
  const scale = pixels instanceof Uint8Array ? 1 / 255 : 1;
  const patches = new Float32Array((stop - start) * size * size);
  for (let counter = start, filled = 0; counter < stop; counter++) {
    const position = word(counter) % ends[ends.length - 1];
    const image = imageAt(ends, position);
    const within = position - firsts[image];
    const width = widths[image];
    let index =
      corners[image] + Math.floor(within / columns[image]) * width + (within % columns[image]);
    for (let row = 0; row < size; row++, index += width) {
      for (let column = 0; column < size; column++)
        patches[filled++] = pixels[index + column] * scale;
    }
  }
  return patches;
}
