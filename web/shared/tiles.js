// Tiles as pixels: each is scaled to its own largest magnitude, with zero at mid-grey.

import { channelsOf, sideOf, valuesIn } from "./shape.js";

/** @typedef {import("./shape.js").Shape} Shape */

/** Transparent pixels to the right of and below each tile of a sheet. */
export const GAP = 1;

/** @param {number} value */
const level = (value) => Math.min(255, (128 + value) | 0);

/**
 * Paints square tiles on a canvas, one canvas pixel for each of theirs. A tile that is all zero,
 * or not finite, is a unit not yet begun, and is left faint.
 * @param {HTMLCanvasElement} canvas
 * @param {Float32Array | Float64Array} tiles one after another, each row by row
 * @param {Shape} shape
 * @param {number} [columns]
 */
export function paintTiles(canvas, tiles, shape, columns = 1) {
  const [size, channels, area] = [sideOf(shape), channelsOf(shape), valuesIn(shape)];
  // From one of a pixel's channels to the next. A grey pixel gives its one value to all three.
  const next = channels > 1 ? 1 : 0;
  const count = tiles.length / area;
  const cell = count > 1 || columns > 1 ? size + GAP : size;
  const image = new ImageData(columns * cell, Math.max(1, Math.ceil(count / columns)) * cell);
  const pixels = new Uint32Array(image.data.buffer);
  for (let tile = 0; tile < count; tile++) {
    let source = tile * area;
    let peak = 0;
    for (let i = source; i < source + area; i++) peak = Math.max(peak, Math.abs(tiles[i]));
    const begun = peak > 0 && peak < Infinity;
    const scale = 127.5 / peak;
    const corner = (Math.floor(tile / columns) * image.width + (tile % columns)) * cell;
    for (let row = 0; row < size; row++) {
      const start = corner + row * image.width;
      for (let target = start; target < start + size; target++, source += channels) {
        const red = level(scale * tiles[source]);
        const green = level(scale * tiles[source + next]);
        const blue = level(scale * tiles[source + 2 * next]);
        pixels[target] = begun ? 0xff000000 | (blue << 16) | (green << 8) | red : 0x28808080;
      }
    }
  }
  if (canvas.width !== image.width) canvas.width = image.width;
  if (canvas.height !== image.height) canvas.height = image.height;
  // This keeps the canvas off the GPU, where drawing it would hold up a run and be held up by one.
  canvas.getContext("2d", { willReadFrequently: true })?.putImageData(image, 0, 0);
}

/**
 * @param {Float32Array | Float64Array} tiles
 * @param {number[]} order the tile for each place, naming every one
 */
export function inOrder(tiles, order) {
  const length = tiles.length / order.length;
  const arranged = new Float32Array(tiles.length);
  order.forEach((tile, place) => {
    arranged.set(tiles.subarray(tile * length, (tile + 1) * length), place * length);
  });
  return arranged;
}

/**
 * A canvas with tiles on it, for CSS to enlarge.
 * @param {Float32Array | Float64Array} tiles
 * @param {Shape} shape
 * @param {string} label
 * @param {number} [columns]
 */
export function tileCanvas(tiles, shape, label, columns = 1) {
  const canvas = document.createElement("canvas");
  canvas.className = "pixels";
  canvas.role = "img";
  canvas.ariaLabel = label;
  paintTiles(canvas, tiles, shape, columns);
  return canvas;
}
