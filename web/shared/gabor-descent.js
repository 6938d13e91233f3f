// Levenberg–Marquardt descent for one Gabor: the twin of gaborlab/analysis/gabor_descent.py.
// A point is [x, y, angle, frequency, log σ across, log σ along, even, odd].

import { CholeskyDecomposition, Matrix } from "ml-matrix";

const FIRST_DAMPING = 0.03;
const LEAST_DAMPING = 1e-5;
const TOLERANCE = 1e-4;
// Beyond this squared distance, in standard deviations, the envelope is under 10⁻⁴ of its peak.
const REACH = 19;
const RESIDUAL = 8;
const TERMS = 9;

/**
 * @param {Float64Array} tile
 * @param {number} size
 * @param {number[]} start
 * @param {number} steps
 */
export function descend(tile, size, start, steps) {
  const [near, far] = [-0.5 - size / 4, size - 0.5 + size / 4];
  const [narrowest, widest] = [Math.log(0.3), Math.log(2 * size)];
  const lowest = [near, near, -Infinity, 0.05 / size, narrowest, narrowest, -Infinity, -Infinity];
  const highest = [far, far, Infinity, Math.SQRT1_2, widest, widest, Infinity, Infinity];
  /** @type {(value: number, i: number) => number} */
  const clip = (value, i) => Math.min(Math.max(value, lowest[i]), highest[i]);

  let point = start.map(clip);
  let products = innerProducts(tile, size, point);
  let damping = FIRST_DAMPING;
  for (let taken = 0; taken < steps; taken++) {
    const free = point.map((value, i) =>
      entry(products, i, RESIDUAL) < 0 ? value > lowest[i] : value < highest[i],
    );
    const move = step(products, damping, free);
    const moved = point.map((value, i) => clip(value + move[i], i));
    const tried = withStripesHeld(moved, point);
    const triedProducts = innerProducts(tile, size, tried);
    const error = entry(products, RESIDUAL, RESIDUAL);
    const gain = error - entry(triedProducts, RESIDUAL, RESIDUAL);
    if (gain > 0) [point, products] = [tried, triedProducts];
    damping = Math.max(damping * (gain > 0 ? 0.25 : 6), LEAST_DAMPING);
    if (Math.abs(gain) <= TOLERANCE * error) break;
  }
  return { point, error: entry(products, RESIDUAL, RESIDUAL) };
}

/**
 * @param {Float64Array} products
 * @param {number} damping
 * @param {boolean[]} free
 */
function step(products, damping, free) {
  const system = free.map((_, i) =>
    free.map((_, j) => (free[i] && free[j] ? entry(products, i, j) : 0)),
  );
  // The constant keeps the system solvable where a parameter has no effect on the tile.
  for (const [i, row] of system.entries()) row[i] += damping * (row[i] + 1e-3);
  const downhill = free.map((isFree, i) => (isFree ? entry(products, i, RESIDUAL) : 0));
  return new CholeskyDecomposition(system).solve(Matrix.columnVector(downhill)).getColumn(0);
}

/**
 * Turns the phase so that a new centre moves only the envelope, which is closer to linear.
 * @param {number[]} point
 * @param {number[]} before
 */
function withStripesHeld(point, before) {
  const [x, y, angle, frequency, , , even, odd] = point;
  const shift = (x - before[0]) * Math.sin(angle) + (y - before[1]) * Math.cos(angle);
  const turn = 2 * Math.PI * frequency * shift;
  const [sin, cos] = [Math.sin(turn), Math.cos(turn)];
  return [...point.slice(0, 6), even * cos + odd * sin, odd * cos - even * sin];
}

/** @type {(products: Float64Array, i: number, j: number) => number} */
const entry = (products, i, j) => products[Math.min(i, j) * TERMS + Math.max(i, j)];

/**
 * The upper triangle of the inner products among the eight derivatives and the residual.
 * @param {Float64Array} tile
 * @param {number} size
 * @param {number[]} point
 */
function innerProducts(tile, size, [x, y, angle, frequency, logAcross, logAlong, even, odd]) {
  const [sin, cos, wavenumber] = [Math.sin(angle), Math.cos(angle), 2 * Math.PI * frequency];
  const [narrowAcross, narrowAlong] = [Math.exp(-2 * logAcross), Math.exp(-2 * logAlong)];
  const products = new Float64Array(TERMS * TERMS);
  const terms = new Float64Array(TERMS);
  for (let pixel = 0; pixel < tile.length; pixel++) {
    const right = (pixel % size) - x;
    const down = Math.floor(pixel / size) - y;
    const across = right * sin + down * cos;
    const along = right * cos - down * sin;
    const spread = across * across * narrowAcross + along * along * narrowAlong;
    if (spread > REACH) {
      products[RESIDUAL * TERMS + RESIDUAL] += tile[pixel] * tile[pixel];
      continue;
    }
    const envelope = Math.exp(-spread / 2);
    const cosine = envelope * Math.cos(wavenumber * across);
    const sine = envelope * Math.sin(wavenumber * across);
    const value = even * cosine + odd * sine;
    const slope = odd * cosine - even * sine;
    const shiftAcross = value * across * narrowAcross;
    const shiftAlong = value * along * narrowAlong;
    terms[0] = shiftAcross * sin + shiftAlong * cos;
    terms[1] = shiftAcross * cos - shiftAlong * sin;
    terms[2] = shiftAlong * across - (shiftAcross - slope * wavenumber) * along;
    terms[3] = 2 * Math.PI * slope * across;
    terms[4] = shiftAcross * across;
    terms[5] = shiftAlong * along;
    terms[6] = cosine;
    terms[7] = sine;
    terms[RESIDUAL] = tile[pixel] - value;
    for (let i = 0; i < TERMS; i++) {
      const term = terms[i];
      for (let j = i; j < TERMS; j++) products[i * TERMS + j] += term * terms[j];
    }
  }
  return products;
}
