// The twin of principal_components in gaborlab/data/whitening.py.

import { dot } from "../../shared/vectors.js";
import { leadingEigenvectors } from "./eigen.js";
import { normals, Stream } from "./random.js";

/**
 * @typedef {object} PrincipalComponents
 * @property {Float64Array} mean
 * @property {Float64Array} variances Largest first.
 * @property {Float64Array} axes One in each row.
 */

/**
 * @typedef {object} Covariance
 * @property {Float64Array} mean
 * @property {Float64Array} matrix Its lower triangle.
 * @property {number} rounding A variance below this share of the largest is rounding error.
 */

/**
 * The top `count` components.
 * @param {Covariance} covariance
 * @param {number} count
 * @param {(done: number) => Promise<void>} breathe
 * @returns {Promise<PrincipalComponents>}
 */
export async function principalComponents({ mean, matrix, rounding }, count, breathe) {
  const features = mean.length;
  const pairs = await leadingEigenvectors(matrix, features, count, breathe);
  const reference = normals(0, Stream.SIGNS, features);
  const axes = new Float64Array(count * features);
  pairs.forEach(({ vector }, row) => {
    axes.set(dot(vector, reference) < 0 ? vector.map((value) => -value) : vector, row * features);
  });
  const least = rounding * pairs[0].value;
  const variances = Float64Array.from(pairs, ({ value }) => (value > least ? value : 0));
  return { mean, variances, axes };
}

/** Sums for a covariance on the CPU, taken a block at a time so that a caller can stop between. */
export class Moments {
  count = 0;
  /** @type {Float64Array | undefined} The first sample: sums about it lose no digits to the mean. */
  origin;

  /** @param {number} features */
  constructor(features) {
    this.features = features;
    this.sums = new Float64Array(features);
    // Padded with features that are always zero, to whole tiles of 4 × 4.
    this.padded = 4 * Math.ceil(features / 4);
    this.products = new Float64Array(this.padded ** 2);
  }

  /** @param {Float32Array} samples */
  add(samples) {
    const { features, padded, sums } = this;
    this.origin ??= Float64Array.from(samples.subarray(0, features));
    const { origin } = this;
    const rows = samples.length / features;
    // Each strip of four features lies in one stretch of memory, sample by sample.
    const strips = new Float64Array(rows * padded);
    for (let row = 0; row < rows; row++) {
      for (let i = 0; i < features; i++) {
        const value = samples[row * features + i] - origin[i];
        strips[(i & ~3) * rows + 4 * row + (i & 3)] = value;
        sums[i] += value;
      }
    }
    for (let i = 0; i < padded; i += 2) {
      for (let j = 0; j <= i; j += 4) {
        addTile(
          this.products,
          i * padded + j,
          padded,
          strips,
          (i & ~3) * rows + (i & 3),
          j * rows,
          rows,
        );
      }
    }
    this.count += rows;
  }

  /** @returns {Covariance} */
  covariance() {
    const { features, padded, count, products, origin } = this;
    const offset = this.sums.map((sum) => sum / count);
    const matrix = new Float64Array(features ** 2);
    for (let i = 0; i < features; i++) {
      for (let j = 0; j <= i; j++) {
        matrix[i * features + j] = products[i * padded + j] / count - offset[i] * offset[j];
      }
    }
    return { mean: offset.map((value, i) => value + (origin?.[i] ?? 0)), matrix, rounding: 0 };
  }
}

/**
 * Adds the products of two features with four others, over `rows` samples. The eight sums stay in
 * registers, which is what makes the covariance fast.
 * @param {Float64Array} products
 * @param {number} corner
 * @param {number} stride
 * @param {Float64Array} strips
 * @param {number} pair
 * @param {number} strip
 * @param {number} rows
 */
function addTile(products, corner, stride, strips, pair, strip, rows) {
  let a0 = 0;
  let a1 = 0;
  let a2 = 0;
  let a3 = 0;
  let b0 = 0;
  let b1 = 0;
  let b2 = 0;
  let b3 = 0;
  for (const end = strip + 4 * rows; strip < end; strip += 4, pair += 4) {
    const a = strips[pair];
    const b = strips[pair + 1];
    const x0 = strips[strip];
    const x1 = strips[strip + 1];
    const x2 = strips[strip + 2];
    const x3 = strips[strip + 3];
    a0 += a * x0;
    a1 += a * x1;
    a2 += a * x2;
    a3 += a * x3;
    b0 += b * x0;
    b1 += b * x1;
    b2 += b * x2;
    b3 += b * x3;
  }
  products[corner] += a0;
  products[corner + 1] += a1;
  products[corner + 2] += a2;
  products[corner + 3] += a3;
  products[corner + stride] += b0;
  products[corner + stride + 1] += b1;
  products[corner + stride + 2] += b2;
  products[corner + stride + 3] += b3;
}
