// The orthonormal cosine transform of lines of any length, by Makhoul's method: a Fourier transform
// of the line's even entries followed by its odd ones backwards. Complex arrays are interleaved.

import FFT from "fft.js";

/**
 * Lines in an array. Entry i of line j is at `start + j * gap + i * stride`.
 * @typedef {{start: number, count: number, gap: number, stride: number}} Lines
 */

/** It takes two lines at once, as the real and the imaginary part of one. */
export class CosineTransform {
  #order;
  #turns;
  #fourier;
  #given;
  #result;

  /** @param {number} side */
  constructor(side) {
    this.side = side;
    this.#order = new Int32Array(side).map((_, i) => Math.min(2 * i, 2 * (side - i) - 1));
    this.#turns = phases(side, (k) => k / (2 * side));
    this.#fourier = fourier(side);
    this.#given = new Float64Array(2 * side);
    this.#result = new Float64Array(2 * side);
  }

  /**
   * In place.
   * @param {Float32Array} values
   * @param {Lines} lines
   */
  forward(values, { start, count, gap, stride }) {
    const [side, order, turns] = [this.side, this.#order, this.#turns];
    const [x, y] = [this.#given, this.#result];
    for (let line = 0; line < count; line += 2) {
      // An odd line out is paired with itself.
      const one = start + line * gap;
      const other = line + 1 < count ? one + gap : one;
      for (let i = 0; i < side; i++) {
        x[2 * i] = values[one + order[i] * stride];
        x[2 * i + 1] = values[other + order[i] * stride];
      }
      this.#fourier(y, x);
      values[one] = y[0] / Math.sqrt(side);
      values[other] = y[1] / Math.sqrt(side);
      const weight = Math.sqrt(0.5 / side);
      for (let k = 1, at = 2, mirror = 2 * side - 2; k < side; k++, at += 2, mirror -= 2) {
        const cos = weight * turns[at];
        const sin = weight * turns[at + 1];
        values[one + k * stride] = cos * (y[at] + y[mirror]) - sin * (y[at + 1] - y[mirror + 1]);
        values[other + k * stride] = cos * (y[at + 1] + y[mirror + 1]) + sin * (y[at] - y[mirror]);
      }
    }
  }

  /**
   * The transpose of `forward`.
   * @param {Float32Array} values
   * @param {Lines} lines
   */
  inverse(values, { start, count, gap, stride }) {
    const [side, order, turns] = [this.side, this.#order, this.#turns];
    const [x, y] = [this.#given, this.#result];
    for (let line = 0; line < count; line += 2) {
      const one = start + line * gap;
      const other = line + 1 < count ? one + gap : one;
      x[0] = values[one] / Math.sqrt(side);
      x[1] = values[other] / Math.sqrt(side);
      const weight = Math.sqrt(0.5 / side);
      for (let k = 1; k < side; k++) {
        const real = values[one + k * stride] - values[other + (side - k) * stride];
        const imaginary = values[other + k * stride] + values[one + (side - k) * stride];
        x[2 * k] = weight * (real * turns[2 * k] - imaginary * turns[2 * k + 1]);
        x[2 * k + 1] = weight * (real * turns[2 * k + 1] + imaginary * turns[2 * k]);
      }
      this.#fourier(y, x);
      for (let i = 0; i < side; i++) {
        values[one + order[i] * stride] = y[2 * i];
        values[other + order[i] * stride] = y[2 * i + 1];
      }
    }
  }
}

/**
 * The library takes powers of two. Bluestein's method makes any other length a convolution.
 * @param {number} length
 * @returns {(result: Float64Array, given: Float64Array) => void}
 */
function fourier(length) {
  const isPowerOfTwo = length > 1 && Number.isInteger(Math.log2(length));
  const size = isPowerOfTwo ? length : 2 ** Math.ceil(Math.log2(2 * length));
  const fft = new FFT(size);
  if (isPowerOfTwo) return (result, given) => fft.transform(result, given);

  const chirp = phases(length, (i) => (i * i) / length);
  const [padded, spectrum, convolved, filter] = [0, 1, 2, 3].map(() => new Float64Array(2 * size));
  for (let i = 1 - length; i < length; i++) {
    const [from, to] = [2 * Math.abs(i), 2 * ((i + size) % size)];
    convolved.set([chirp[from], -chirp[from + 1]], to);
  }
  fft.transform(filter, convolved);
  return (result, given) => {
    multiply(padded, given, chirp);
    fft.transform(spectrum, padded);
    multiply(spectrum, spectrum, filter);
    fft.inverseTransform(convolved, spectrum);
    multiply(result, convolved, chirp);
  };
}

/**
 * exp(−iπ · halfTurns(k)) for each k.
 * @param {number} length
 * @param {(k: number) => number} halfTurns
 */
function phases(length, halfTurns) {
  return new Float64Array(2 * length).map((_, at) =>
    (at % 2 ? Math.sin : Math.cos)(-Math.PI * halfTurns(at >> 1)),
  );
}

/**
 * Entry by entry, as far as `factors` goes.
 * @param {Float64Array} result
 * @param {Float64Array} values
 * @param {Float64Array} factors
 */
function multiply(result, values, factors) {
  for (let at = 0; at < factors.length; at += 2) {
    const real = values[at] * factors[at] - values[at + 1] * factors[at + 1];
    result[at + 1] = values[at] * factors[at + 1] + values[at + 1] * factors[at];
    result[at] = real;
  }
}
