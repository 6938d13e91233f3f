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
 * Images whose spectrum is already flat are only centred and scaled.
 * @param {import("./patches.js").ImageSet} images
 * @param {(done: number) => Promise<void>} breathe Awaited after each image, with the share done.
 */
export async function whitenSpectrum(images, breathe) {
  const pixels = new Float32Array(images.pixels);
  const bands = [LOW_BAND, HIGH_BAND].map(([from, to]) => ({ from, to, power: 0, count: 0 }));
  for (const { image, transform, done } of eachImage(pixels, images.shapes)) {
    image.set(transform.forward(image));
    for (const band of bands) {
      transform.frequencies.forEach((f, i) => {
        if (f <= band.from || f >= band.to) return;
        band.power += image[i] ** 2;
        band.count++;
      });
    }
    await breathe(done / 2);
  }
  const [low, high] = bands.map(({ power, count }) => power / Math.max(count, 1));
  const isFlat = low < STEEPEST_WHITENED * high;
  for (const { image, transform, done } of eachImage(pixels, images.shapes)) {
    const response = isFlat ? transform.frequencies.map(Math.sign) : transform.response;
    image.set(transform.inverse(image.map((value, i) => value * response[i])));
    await breathe((1 + done) / 2);
  }
  const gain = Math.sqrt((PIXEL_VARIANCE * pixels.length) / dot(pixels, pixels));
  return { ...images, pixels: pixels.map((value) => gain * value), spectrallyWhitened: true };
}

/**
 * @param {Float32Array} pixels
 * @param {[number, number][]} shapes
 */
function* eachImage(pixels, shapes) {
  let end = 0;
  let transform = new ImageTransform(1, 1);
  for (const [height, width] of shapes) {
    if (height !== transform.down.side || width !== transform.across.side) {
      transform = new ImageTransform(height, width);
    }
    end += height * width;
    yield {
      image: pixels.subarray(end - height * width, end),
      transform,
      done: end / pixels.length,
    };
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
    this.frequencies = new Float32Array(height * width).map((_, i) =>
      Math.hypot(Math.floor(i / width) / (2 * height), (i % width) / (2 * width)),
    );
    this.response = this.frequencies.map((f) => f * Math.exp(-((f / CUTOFF) ** 4)));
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
