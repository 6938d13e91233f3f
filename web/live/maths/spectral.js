// The twin of gaborlab/data/spectral.py.

import { dot } from "../../shared/vectors.js";
import { CosineTransform } from "./cosine-transform.js";

const CUTOFF = 0.4;
const PIXEL_VARIANCE = 0.1;
const LOW_BAND = [0.03, 0.1];
const HIGH_BAND = [0.2, 0.3];
const STEEPEST_WHITENED = 7;

/**
 * Filters by R(f) = f·exp(−(f/f₀)⁴), then scales the whole set to a pixel variance of 0.1.
 * Images whose spectrum is already flat are only centred and scaled. Every channel has the same
 * filter and the same scale, so that nothing is tinted.
 * @param {import("./patches.js").ImageSet} images
 * @param {(done: number) => Promise<void>} breathe Awaited after each plane, with the share done.
 */
export async function whitenSpectrum(images, breathe) {
  const pixels = new Float32Array(images.pixels);
  const bands = [0, 1].map(() => ({ power: 0, count: 0 }));
  await editPlanes(
    { ...images, pixels },
    (done) => breathe(done / 2),
    (plane, transform) => {
      const spectrum = transform.forward(plane);
      transform.bands.forEach((members, band) => {
        for (const i of members) bands[band].power += spectrum[i] ** 2;
        bands[band].count += members.length;
      });
      return spectrum;
    },
  );
  const [low, high] = bands.map(({ power, count }) => power / Math.max(count, 1));
  const isFlat = low < STEEPEST_WHITENED * high;
  await editPlanes(
    { ...images, pixels },
    (done) => breathe((1 + done) / 2),
    (plane, transform) => {
      if (isFlat) plane[0] = 0;
      else for (let i = 0; i < plane.length; i++) plane[i] *= transform.response[i];
      return transform.inverse(plane);
    },
  );
  const gain = Math.sqrt((PIXEL_VARIANCE * pixels.length) / dot(pixels, pixels));
  for (let i = 0; i < pixels.length; i++) pixels[i] *= gain;
  return { ...images, pixels, spectrallyWhitened: true };
}

/**
 * Replaces each channel of each image.
 * @param {import("./patches.js").ImageSet} images
 * @param {(done: number) => Promise<void>} breathe
 * @param {(plane: Float32Array, transform: ImageTransform) => Float32Array} edit
 */
async function editPlanes({ pixels, shapes, channels }, breathe, edit) {
  let start = 0;
  let transform = new ImageTransform(1, 1);
  let plane = new Float32Array(1);
  for (const [height, width] of shapes) {
    if (height !== transform.down.side || width !== transform.across.side) {
      transform = new ImageTransform(height, width);
      plane = new Float32Array(height * width);
    }
    for (let first = start; first < start + channels; first++) {
      for (let i = 0; i < plane.length; i++) plane[i] = pixels[first + i * channels];
      const edited = edit(plane, transform);
      for (let i = 0; i < plane.length; i++) pixels[first + i * channels] = edited[i];
      await breathe(start / pixels.length);
    }
    start += plane.length * channels;
  }
}

/** The cosine transform of images of one shape. */
class ImageTransform {
  /**
   * @param {number} height
   * @param {number} width
   */
  constructor(height, width) {
    this.down = new CosineTransform(height);
    this.across = new CosineTransform(width);
    const frequencies = new Float32Array(height * width).map((_, i) =>
      Math.hypot(Math.floor(i / width) / (2 * height), (i % width) / (2 * width)),
    );
    this.response = frequencies.map((f) => f * Math.exp(-((f / CUTOFF) ** 4)));
    /** The places in a spectrum of its low band, and of its high one. */
    this.bands = [LOW_BAND, HIGH_BAND].map(([from, to]) =>
      new Uint32Array(frequencies.length)
        .map((_, i) => i)
        .filter((i) => frequencies[i] > from && frequencies[i] < to),
    );
  }

  /** @param {Float32Array} image */
  forward(image) {
    return this.down.forward(this.across.forward(image));
  }

  /** @param {Float32Array} spectrum */
  inverse(spectrum) {
    return this.down.inverse(this.across.inverse(spectrum));
  }
}
