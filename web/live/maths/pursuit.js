// The twin of gaborlab/methods/gradient_pursuit.py, for browsers with no WebGPU.

import { addScaled, dot, multiply, norm, normalise, rowsOf } from "../../shared/vectors.js";

/** Few enough to be still in the cache when the gradient reads them a second time. */
const ROWS_AT_ONCE = 128;

export class GradientPursuit {
  steps = 0;
  /** The number of finished units, which is also the index of the one that is climbing. */
  found = 0;
  #z;
  #dG;
  #knobs;
  #starts;
  #rows;
  /** @type {{size: number, rate: number, heading: Float64Array} | null} */
  #last = null;

  /**
   * @param {Float32Array} z
   * @param {number} dims
   * @param {Float32Array} starts
   * @param {(u: number) => number} dG
   * @param {{steps: number, rate: number, tolerance: number} & Record<string, any>} knobs at a rate of 0, which sets itself, also the constants of `AUTO_RATE`
   */
  constructor(z, dims, starts, dG, knobs) {
    this.#z = z;
    this.#dG = dG;
    this.#knobs = knobs;
    this.#starts = rowsOf(starts, dims);
    /** A unit that has not begun is zero. */
    this.units = new Float64Array(starts.length);
    this.#rows = rowsOf(this.units, dims);
    this.iterations = new Uint32Array(this.#rows.length);
    this.converged = new Uint32Array(this.#rows.length);
    this.#begin();
  }

  get done() {
    return this.found === this.#rows.length;
  }

  get diverged() {
    return !this.done && !Number.isFinite(this.#rows[this.found][0]);
  }

  step() {
    const { steps, tolerance, SMALLEST_ANGLE } = this.#knobs;
    const w = this.#rows[this.found];
    const ascent = this.#gradient(w);
    const whole = norm(ascent);
    addScaled(ascent, -dot(ascent, w), w);
    this.#deflate(ascent);
    const size = norm(ascent);
    let rate = this.#knobs.rate || this.#ownRate(ascent, size);
    // Beside a saddle steps are small too, but they grow.
    let converged = size < tolerance * whole && size <= (this.#last?.size ?? 0);
    // The last unit of a complete basis has nowhere to go.
    converged ||= this.found === w.length - 1;
    if (!this.#knobs.rate) {
      converged ||= rate * size < SMALLEST_ANGLE;
      if (converged) rate = 0;
    }
    this.#last = { size, rate, heading: ascent };
    addScaled(w, rate, ascent);
    this.#deflate(w);
    normalise(w);
    this.steps++;
    const spent = ++this.iterations[this.found] >= steps;
    if (this.diverged || !(converged || spent)) return;
    this.converged[this.found++] = Number(converged);
    if (!this.done) this.#begin();
  }

  /**
   * @param {Float64Array} ascent
   * @param {number} length
   */
  #ownRate(ascent, length) {
    const { FIRST_ANGLE, LARGEST_ANGLE, SLOWER, FASTER } = this.#knobs;
    const size = Math.max(length, 1e-30);
    if (!this.#last) return FIRST_ANGLE / size;
    const change = dot(ascent, this.#last.heading) < 0 ? SLOWER : FASTER;
    return Math.min(this.#last.rate * change, LARGEST_ANGLE / size);
  }

  #begin() {
    this.#last = null;
    const w = this.#rows[this.found];
    w.set(this.#starts[this.found]);
    this.#deflate(w);
    normalise(w);
  }

  /** @param {Float64Array} vector */
  #deflate(vector) {
    for (const unit of this.#rows.slice(0, this.found)) addScaled(vector, -dot(vector, unit), unit);
  }

  /**
   * E[z G′(w·z)].
   * @param {Float64Array} w
   */
  #gradient(w) {
    const gradient = new Float64Array(w.length);
    const buffer = new Float64Array(ROWS_AT_ONCE);
    const dG = this.#dG;
    for (let start = 0; start < this.#z.length; start += ROWS_AT_ONCE * w.length) {
      const block = this.#z.subarray(start, start + ROWS_AT_ONCE * w.length);
      const slopes = buffer.subarray(0, block.length / w.length);
      multiply(block, w, slopes);
      for (let row = 0; row < slopes.length; row++) slopes[row] = dG(slopes[row]);
      addRows(gradient, slopes, block);
    }
    return gradient.map((sum) => (sum * w.length) / this.#z.length);
  }
}

/**
 * Adds a weighted sum of the rows, four at a time to load and store `target` less often.
 * @param {Float64Array} target
 * @param {Float64Array} weights
 * @param {Float32Array} matrix
 */
function addRows(target, weights, matrix) {
  const width = target.length;
  let row = 0;
  for (; row + 4 <= weights.length; row += 4) {
    const a = weights[row];
    const b = weights[row + 1];
    const c = weights[row + 2];
    const d = weights[row + 3];
    for (let i = 0, at = row * width; i < width; i++, at++) {
      target[i] +=
        a * matrix[at] +
        b * matrix[at + width] +
        c * matrix[at + 2 * width] +
        d * matrix[at + 3 * width];
    }
  }
  for (; row < weights.length; row++) addScaled(target, weights[row], matrix.subarray(row * width));
}
