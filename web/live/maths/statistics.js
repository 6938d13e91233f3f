// The twin of gaborlab/analysis/projections.py.

export const BINS = 81;
export const BIN_WIDTH = 0.25;
const TAIL = 3;

/**
 * The distribution of the samples along one unit. Bins are in standard deviations, centred on zero.
 * @typedef {object} Distribution
 * @property {number} sigma
 * @property {number} kurtosis Excess.
 * @property {number} objective E[G(u)].
 * @property {number} tailMass
 * @property {number} peakShare The most that one patch has of the sum of |G(u) − G(0)|.
 * @property {Float64Array} density
 * @property {Float64Array} integrand Each bin's part of E[G(u)], for each unit of width.
 */

/**
 * @param {Float32Array} projections
 * @param {(u: number) => number} G
 * @returns {Distribution}
 */
export function distributionOf(projections, G) {
  const count = projections.length;
  let sum = 0;
  let squares = 0;
  for (let i = 0; i < count; i++) sum += projections[i];
  const mean = sum / count;
  for (let i = 0; i < count; i++) squares += (projections[i] - mean) ** 2;
  const sigma = Math.sqrt(squares / count);

  const density = new Float64Array(BINS);
  const integrand = new Float64Array(BINS);
  const weight = 1 / (count * BIN_WIDTH);
  let fourths = 0;
  let total = 0;
  let inTails = 0;
  let peak = 0;
  let rewards = 0;
  const atZero = G(0);
  for (let i = 0; i < count; i++) {
    const value = G(projections[i]);
    const standard = (projections[i] - mean) / sigma;
    const square = standard * standard;
    total += value;
    fourths += square * square;
    peak = Math.max(peak, Math.abs(value - atZero));
    rewards += Math.abs(value - atZero);
    if (square > TAIL * TAIL) inTails++;
    const bin = Math.floor(standard / BIN_WIDTH + BINS / 2);
    if (bin >= 0 && bin < BINS) {
      density[bin] += weight;
      integrand[bin] += weight * value;
    }
  }
  const [kurtosis, objective, tailMass] = [fourths / count - 3, total / count, inTails / count];
  return {
    sigma,
    kurtosis,
    objective,
    tailMass,
    peakShare: peak / rewards,
    density,
    integrand,
  };
}

/**
 * E[G(u)] for a normal u, by a midpoint rule fine enough for kinks and jumps. It is NaN if G grows
 * so fast that there is no such mean.
 * @param {(u: number) => number} G
 * @param {number} sigma
 */
export function gaussianExpectation(G, sigma) {
  let total = 0;
  let mass = 0;
  let size = 0;
  let edge = 0;
  for (let i = 0; i < 40_000; i++) {
    const u = (i + 0.5) / 4000;
    const density = Math.exp((-u * u) / 2);
    const [left, right] = [density * G(-sigma * u), density * G(sigma * u)];
    // In pairs, so that an odd G comes to zero and not to a rounding error.
    total += left + right;
    mass += 2 * density;
    edge = Math.abs(left) + Math.abs(right);
    size += edge;
  }
  if (edge > 1e-6 * size) return NaN;
  return Math.abs(total) > 1e-12 * size ? total / mass : 0;
}
