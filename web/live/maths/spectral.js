// The twin of gaborlab/data/spectral.py.

import { dot } from "../../shared/vectors.js";
import { CosineTransform } from "./cosine-transform.js";

const CUTOFF = 0.4;
const PIXEL_VARIANCE = 0.1;
const LOW_BAND = [0.03, 0.1];
const HIGH_BAND = [0.2, 0.3];
const STEEPEST_WHITENED = 7;
const VALUES_AT_ONCE = 2 ** 16;

/**
 * Filters by R(f) = f·exp(−(f/f₀)⁴), then scales the whole set to a pixel variance of 0.1.
 * Images whose spectrum is already flat are only centred and scaled. Every channel has the same
 * filter and the same scale, so that nothing is tinted.
 * @param {import("./patches.js").ImageSet} images
 * @param {(done: number) => Promise<void>} breathe Awaited often, with the share that is done.
 */
export async function whitenSpectrum(images, breathe) {
  const set = { ...images, pixels: new Float32Array(images.pixels), spectrallyWhitened: true };
  const { pixels, channels } = set;
  const bands = [0, 1].map(() => ({ power: 0, count: 0 }));
  await editImages(
    set,
    (done) => breathe(done / 2),
    (image, transform) => {
      transform.apply("forward", image);
      transform.bands.forEach((members, band) => {
        bands[band].power += powerAt(members, image, channels);
        bands[band].count += members.length;
      });
    },
  );
  const [low, high] = bands.map(({ power, count }) => power / Math.max(count, 1));
  const isFlat = low < STEEPEST_WHITENED * high;
  await editImages(
    set,
    (done) => breathe((1 + done) / 2),
    (spectrum, transform) => {
      if (isFlat) spectrum.fill(0, 0, channels);
      else filter(spectrum, transform.response, channels);
      transform.apply("inverse", spectrum);
    },
  );
  const gain = Math.sqrt((PIXEL_VARIANCE * pixels.length) / dot(pixels, pixels));
  for (let i = 0; i < pixels.length; i++) pixels[i] *= gain;
  return set;
}

/**
 * @param {import("./patches.js").ImageSet & {pixels: Float32Array}} images
 * @param {(done: number) => Promise<void>} breathe
 * @param {(image: Float32Array, transform: ImageTransform) => void} edit
 */
async function editImages({ pixels, shapes, channels }, breathe, edit) {
  let [start, breathedAt] = [0, -Infinity];
  let transform = new ImageTransform(1, 1, channels);
  for (const [height, width] of shapes) {
    if (start - breathedAt > VALUES_AT_ONCE) {
      await breathe(start / pixels.length);
      breathedAt = start;
    }
    if (height !== transform.down.side || width !== transform.across.side) {
      transform = new ImageTransform(height, width, channels);
    }
    const end = start + height * width * channels;
    edit(pixels.subarray(start, end), transform);
    start = end;
  }
}

/** @type {(places: number[], spectrum: Float32Array, channels: number) => number} */
function powerAt(places, spectrum, channels) {
  let power = 0;
  for (let channel = 0; channel < channels; channel++) {
    for (let i = 0; i < places.length; i++) power += spectrum[places[i] * channels + channel] ** 2;
  }
  return power;
}

/** @type {(spectrum: Float32Array, response: Float32Array, channels: number) => void} */
function filter(spectrum, response, channels) {
  for (let channel = 0; channel < channels; channel++) {
    for (let i = 0; i < response.length; i++) spectrum[i * channels + channel] *= response[i];
  }
}

/** The cosine transform of images of one shape. */
class ImageTransform {
  /** @type {number[][]} The places in a spectrum of its low band, and of its high one. */
  bands = [[], []];

  /**
   * @param {number} height
   * @param {number} width
   * @param {number} channels
   */
  constructor(height, width, channels) {
    this.channels = channels;
    this.down = new CosineTransform(height);
    this.across = new CosineTransform(width);
    this.response = new Float32Array(height * width);
    for (let row = 0, i = 0; row < height; row++) {
      for (let column = 0; column < width; column++, i++) {
        const f = Math.sqrt((row / (2 * height)) ** 2 + (column / (2 * width)) ** 2);
        this.response[i] = f * Math.exp(-(((f / CUTOFF) ** 2) ** 2));
        if (f > LOW_BAND[0] && f < LOW_BAND[1]) this.bands[0].push(i);
        if (f > HIGH_BAND[0] && f < HIGH_BAND[1]) this.bands[1].push(i);
      }
    }
  }

  /**
   * In place.
   * @param {"forward" | "inverse"} way
   * @param {Float32Array} image
   */
  apply(way, image) {
    const { down, across, channels } = this;
    const row = across.side * channels;
    for (let start = 0; start < channels; start++) {
      across[way](image, { start, count: down.side, gap: row, stride: channels });
    }
    down[way](image, { start: 0, count: row, gap: 1, stride: row });
  }
}
