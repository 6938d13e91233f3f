// The leading eigenvectors of a symmetric matrix, by Lanczos's method. The libraries for JavaScript
// find them all, which takes minutes for a large colour patch.

import { dot, norm, normalise } from "../../shared/vectors.js";
import { normals, Stream } from "./random.js";
import { symmetricProduct } from "./symmetric.js";

/** Of an eigenvector's residual, beside the trace. */
const TOLERANCE = 1e-11;
const STEPS_BETWEEN_CHECKS = 16;

/**
 * @param {Float64Array} matrix Positive semidefinite. Only its lower triangle is read.
 * @param {number} size
 * @param {number} count
 * @param {(done: number) => Promise<void>} breathe
 * @returns {Promise<{value: number, vector: Float64Array}[]>} Largest first.
 */
export async function leadingEigenvectors(matrix, size, count, breathe) {
  let trace = 0;
  for (let i = 0; i < size; i++) trace += matrix[i * size + i];
  const { times, close } = symmetricProduct(matrix, size);
  return lanczos({ times, size, trace }, count, breathe).finally(close);
}

/**
 * @param {{times: (vector: Float64Array) => Promise<Float64Array>, size: number, trace: number}} matrix
 * @param {number} count
 * @param {(done: number) => Promise<void>} breathe
 */
async function lanczos({ times, size, trace }, count, breathe) {
  /** @type {Float64Array[]} Orthonormal. In this basis the matrix is tridiagonal. */
  const basis = [];
  /** @type {Tridiagonal} */
  const reduced = { diagonal: [], beside: [] };
  let next = freshDirection(basis, size);
  for (;;) {
    const last = next;
    next = await times(last);
    reduced.diagonal.push(dot(next, last));
    basis.push(last);
    // First the two large parts, and then the rounding errors that would grow.
    removeAlong(next, basis.slice(-2));
    removeAlong(next, basis);
    const length = norm(next) > (TOLERANCE / 100) * trace ? norm(next) : 0;
    reduced.beside.push(length);
    const spare = basis.length - count;
    const isDue = spare >= 0 && spare % STEPS_BETWEEN_CHECKS === 0;
    if (basis.length === size || (isDue && residual(reduced, count) <= TOLERANCE * trace)) break;
    if (length) normalise(next);
    else next = freshDirection(basis, size);
    await breathe(basis.length / (basis.length + Math.max(count - spare, count / 4)));
  }
  const identity = basis.map((_, i) => new Float64Array(basis.length).fill(1, i, i + 1));
  return diagonalise(reduced, identity, count).map(({ value, row }) => {
    const vector = new Float64Array(size);
    addRows(vector, row, basis);
    return { value, vector };
  });
}

/** @typedef {{diagonal: number[], beside: number[]}} Tridiagonal `beside[i]` joins i and i + 1. */

/**
 * How far the worst of the leading vectors is from being an eigenvector.
 * @param {Tridiagonal} reduced
 * @param {number} count
 */
function residual(reduced, count) {
  const last = reduced.diagonal.length - 1;
  const column = reduced.diagonal.map((_, i) => Float64Array.of(Number(i === last)));
  const ends = diagonalise(reduced, column, count).map(({ row }) => Math.abs(row[0]));
  return reduced.beside[last] * Math.max(...ends);
}

/**
 * Implicit QR steps with Wilkinson's shift. Each rotation is also applied to `rows`, so that the
 * identity becomes the eigenvectors.
 * @param {Tridiagonal} reduced
 * @param {Float64Array[]} rows
 * @param {number} count How many of the largest eigenvalues to return, each with its row.
 */
function diagonalise({ diagonal, beside }, rows, count) {
  const [d, e] = [Float64Array.from(diagonal), Float64Array.from(beside)];
  const negligible = Number.EPSILON * Math.max(...diagonal);
  const isJoined = (/** @type {number} */ i) => Math.abs(e[i]) > negligible;
  for (let end = d.length - 1; end > 0; end--) {
    while (isJoined(end - 1)) {
      let start = end - 1;
      while (start > 0 && isJoined(start - 1)) start--;
      const half = (d[end - 1] - d[end]) / 2;
      const root = (Math.sign(half) || 1) * Math.hypot(half, e[end - 1]);
      let x = d[start] - d[end] + e[end - 1] ** 2 / (half + root);
      let bulge = e[start];
      for (let i = start; i < end; i++) {
        const length = Math.sqrt(x * x + bulge * bulge);
        const cos = x / length;
        const sin = bulge / length;
        if (i > start) e[i - 1] = length;
        const turn = sin * (d[i + 1] - d[i]) + 2 * cos * e[i];
        d[i] += sin * turn;
        d[i + 1] -= sin * turn;
        x = e[i] = cos * turn - e[i];
        bulge = sin * e[i + 1];
        e[i + 1] *= cos;
        rotate(rows[i], rows[i + 1], cos, sin);
      }
    }
  }
  const pairs = rows.map((row, i) => ({ value: d[i], row }));
  return pairs.sort((one, other) => other.value - one.value).slice(0, count);
}

/**
 * @param {Float64Array} first
 * @param {Float64Array} second
 * @param {number} cos
 * @param {number} sin
 */
function rotate(first, second, cos, sin) {
  for (let i = 0; i < first.length; i++) {
    const held = first[i];
    first[i] = cos * held + sin * second[i];
    second[i] = cos * second[i] - sin * held;
  }
}

/**
 * The loops here and below take two rows at a time, so that one sum need not wait for the last.
 * @param {Float64Array} vector
 * @param {Float64Array[]} basis
 */
function removeAlong(vector, basis) {
  const weights = new Float64Array(basis.length + 1);
  for (let row = 0; row < basis.length; row += 2) {
    const first = basis[row];
    const second = basis[row + 1] ?? first;
    let sumA = 0;
    let sumB = 0;
    for (let i = 0; i < vector.length; i++) {
      sumA -= first[i] * vector[i];
      sumB -= second[i] * vector[i];
    }
    weights[row] = sumA;
    weights[row + 1] = sumB;
  }
  addRows(vector, weights, basis);
}

/**
 * @param {Float64Array} vector
 * @param {Float64Array} weights
 * @param {Float64Array[]} rows
 */
function addRows(vector, weights, rows) {
  for (let row = 0; row < rows.length; row += 2) {
    const first = rows[row];
    const second = rows[row + 1] ?? first;
    const a = weights[row];
    const b = row + 1 < rows.length ? weights[row + 1] : 0;
    for (let i = 0; i < vector.length; i++) vector[i] += a * first[i] + b * second[i];
  }
}

/**
 * @param {Float64Array[]} basis
 * @param {number} size
 * @returns {Float64Array}
 */
function freshDirection(basis, size) {
  const vector = normals(basis.length, Stream.STARTS, size);
  removeAlong(vector, basis);
  removeAlong(vector, basis);
  normalise(vector);
  return vector;
}
