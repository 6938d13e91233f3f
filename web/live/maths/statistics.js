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
  for (let i = 0; i < count; i++) {
    const value = G(projections[i]);
    const standard = (projections[i] - mean) / sigma;
    const square = standard * standard;
    total += value;
    fourths += square * square;
    if (square > TAIL * TAIL) inTails++;
    const bin = Math.floor(standard / BIN_WIDTH + BINS / 2);
    if (bin >= 0 && bin < BINS) {
      density[bin] += weight;
      integrand[bin] += weight * value;
    }
  }
  const [kurtosis, objective, tailMass] = [fourths / count - 3, total / count, inTails / count];
  return { sigma, kurtosis, objective, tailMass, density, integrand };
}

/**
 * E[G(u)] for a normal u, by a midpoint rule fine enough for kinks and jumps.
 * @param {(u: number) => number} G
 * @param {number} sigma
 */
export function gaussianExpectation(G, sigma) {
  let total = 0;
  let mass = 0;
  for (let i = -40_000; i < 40_000; i++) {
    const u = (i + 0.5) / 4000;
    const density = Math.exp((-u * u) / 2);
    total += density * G(sigma * u);
    mass += density;
  }
  return total / mass;
}
