// Where a Gabor fit starts: the twin of gaborlab/analysis/gabor_starts.py.

import { dot, rowsOf } from "./vectors.js";

const WIDE = { width: 0.35, across: 1, count: 1 };
const NARROW = { width: 0.14, across: 4, count: 4 };

/** @typedef {{frequency: number, real: Float64Array, imaginary: Float64Array}} Wave */

/**
 * The strongest wave under each of a few Gaussian windows, as points for `descend`.
 * @param {Float64Array} tile
 * @param {number} size
 */
export function startingPoints(tile, size) {
  return [WIDE, NARROW].flatMap((windows) => strongestWaves(tile, size, windows));
}

/**
 * @param {Float64Array} tile
 * @param {number} size
 * @param {typeof WIDE} windows
 */
function strongestWaves(tile, size, { width, across, count }) {
  const sigma = width * size;
  const spacing = Math.max(1 / (2 * size), 1 / (8 * sigma));
  const positive = Array.from({ length: Math.ceil(0.5 / spacing) }, (_, i) => (i + 0.5) * spacing);
  const centres = Array.from({ length: across }, (_, i) => ((i + 0.5) * size) / across - 0.5);
  const waves = centres.map((centre) =>
    positive.map((frequency) => windowedWave(size, centre, sigma, frequency)),
  );
  const rowSpectra = waves.map((rightward) => rightward.map((wave) => alongRows(tile, wave)));
  const peaks = centres.flatMap((y, row) =>
    centres.map((x, column) => ({ x, y, ...strongest(waves[row], rowSpectra[column]) })),
  );
  const scale = 1 / (Math.sqrt(Math.PI) * sigma);
  const logSigma = Math.log(sigma);
  return peaks
    .sort((one, other) => other.power - one.power)
    .slice(0, count)
    .map(({ x, y, right, down, even, odd }) => {
      const wave = [Math.atan2(right, down), Math.hypot(right, down)];
      return [x, y, ...wave, logSigma, logSigma, even * scale, odd * scale];
    });
}

/**
 * @param {number} size
 * @param {number} centre
 * @param {number} sigma
 * @param {number} frequency
 * @returns {Wave}
 */
function windowedWave(size, centre, sigma, frequency) {
  const bell = new Float64Array(size).map((_, i) => Math.exp(-0.5 * ((i - centre) / sigma) ** 2));
  const length = Math.hypot(...bell);
  const turn = 2 * Math.PI * frequency;
  return {
    frequency,
    real: bell.map((height, i) => (height / length) * Math.cos(turn * (i - centre))),
    imaginary: bell.map((height, i) => (height / length) * Math.sin(turn * (i - centre))),
  };
}

/**
 * How much of the wave each row of the tile holds.
 * @param {Float64Array} tile
 * @param {Wave} wave
 * @returns {Wave}
 */
function alongRows(tile, { frequency, real, imaginary }) {
  const rows = rowsOf(tile, real.length);
  return {
    frequency,
    real: real.map((_, row) => dot(rows[row], real)),
    imaginary: real.map((_, row) => dot(rows[row], imaginary)),
  };
}

/**
 * @param {Wave[]} downward
 * @param {Wave[]} rowSpectra
 */
function strongest(downward, rowSpectra) {
  let best = { power: -1, right: 0, down: 0, even: 0, odd: 0 };
  for (const wave of downward) {
    for (const rows of rowSpectra) {
      const [rr, ii] = [dot(wave.real, rows.real), dot(wave.imaginary, rows.imaginary)];
      const [ri, ir] = [dot(wave.real, rows.imaginary), dot(wave.imaginary, rows.real)];
      // The tile is real, so a leftward wave's rows are the conjugates of a rightward one's.
      for (let sign = 1; sign >= -1; sign -= 2) {
        const [even, odd] = [rr - sign * ii, ir + sign * ri];
        const power = even * even + odd * odd;
        if (power > best.power) {
          best = { power, right: sign * rows.frequency, down: wave.frequency, even, odd };
        }
      }
    }
  }
  return best;
}
