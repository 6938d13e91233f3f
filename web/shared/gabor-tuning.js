// How a receptive field answers to gratings: the twin of gaborlab/analysis/tuning.py.

import { dot, rowsOf } from "./vectors.js";

const STEP = 5;
/** Of the gratings' stripes, in degrees anticlockwise: 90 is vertical. */
export const ORIENTATIONS = Array.from({ length: 180 / STEP }, (_, i) => i * STEP);
const UNTUNED = 180;
const SMOOTHING_DEGREES = 13.5;

/** @typedef {[Float64Array, Float64Array]} Complex Real parts, and imaginary ones. */

/**
 * `curve` holds the responses to `ORIENTATIONS` at the best frequency, and `uniform` the response
 * to a uniform field, as shares of the strongest.
 * @param {ArrayLike<number>} tile size × size pixels, row by row, at any scale.
 * @param {number} size
 */
export function measureTuning(tile, size) {
  const pixels = Float64Array.from(tile);
  const peak = pixels.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  if (!(peak > 0)) return { peak_frequency: 0, curve: ORIENTATIONS.map(() => 1), uniform: 0 };
  const scaled = pixels.map((value) => value / peak);
  const rows = rowsOf(scaled, size);
  const frequency = peakFrequency(rows);
  const responses = ORIENTATIONS.map((degrees) => {
    const angle = (degrees * Math.PI) / 180;
    const across = alongRows(rows, wave(size, frequency * Math.sin(angle)));
    return amplitude(across, wave(size, frequency * Math.cos(angle)));
  });
  const strongest = Math.max(...responses);
  return {
    peak_frequency: frequency,
    curve: responses.map((response) => response / strongest),
    uniform: Math.abs(scaled.reduce((sum, value) => sum + value)) / strongest,
  };
}

/**
 * 0 for a response to one orientation alone, and 1 for the same response to all.
 * @param {number[]} curve
 */
export function circularVariance(curve) {
  const responses = Float64Array.from(curve);
  const pull = wave(curve.length, 1 / curve.length).map((part) => dot(part, responses));
  return 1 - Math.hypot(...pull) / curve.reduce((sum, response) => sum + response);
}

/**
 * Degrees from the smoothed curve's peak to 1/√2 of it; 180 if it never falls so far.
 * @param {number[]} curve
 */
export function halfWidth(curve) {
  const smooth = ORIENTATIONS.map((centre) =>
    curve.reduce((sum, response, i) => {
      const apart = 90 - Math.abs(Math.abs(ORIENTATIONS[i] - centre) - 90);
      return sum + response * (1 + Math.cos(Math.PI * Math.min(apart / 2 / SMOOTHING_DEGREES, 1)));
    }, 0),
  );
  const top = smooth.indexOf(Math.max(...smooth));
  const [one, other] = [1, smooth.length - 1].map((stride) => {
    const excess = smooth.map(
      (_, i) => smooth[(top + stride * i) % smooth.length] / smooth[top] - Math.SQRT1_2,
    );
    const after = excess.findIndex((value) => value < 0);
    if (after < 0) return UNTUNED;
    return (after - 1 + excess[after - 1] / (excess[after - 1] - excess[after])) * STEP;
  });
  return (one + other) / 2;
}

/**
 * The top of the spectrum on a grid twice as fine as the tile's own, moved to a parabola's.
 * @param {Float64Array[]} rows
 */
function peakFrequency(rows) {
  const size = rows.length;
  // One step past each end, so that every candidate has neighbours.
  const waves = Array.from({ length: 2 * size + 3 }, (_, i) =>
    wave(size, (i - size - 1) / (2 * size)),
  );
  const acrosses = waves.map((rightward) => alongRows(rows, rightward));
  const spectrum = waves.slice(size).map((down) => acrosses.map((row) => amplitude(row, down)));
  let [y, x] = [1, 1];
  for (let row = 1; row <= size + 1; row++) {
    for (let column = 1; column <= 2 * size + 1; column++) {
      if (spectrum[row][column] > spectrum[y][x]) [y, x] = [row, column];
    }
  }
  /** @type {(before: number, after: number) => number} */
  const offset = (before, after) =>
    (after - before) / (2 * (2 * spectrum[y][x] - before - after) + 1e-4);
  const down = y - 1 + offset(spectrum[y - 1][x], spectrum[y + 1][x]);
  const right = x - size - 1 + offset(spectrum[y][x - 1], spectrum[y][x + 1]);
  return Math.hypot(right, down) / (2 * size);
}

/** @type {(length: number, frequency: number) => Complex} */
function wave(length, frequency) {
  const [real, imaginary] = [new Float64Array(length), new Float64Array(length)];
  for (let i = 0; i < length; i++) {
    real[i] = Math.cos(2 * Math.PI * frequency * i);
    imaginary[i] = Math.sin(2 * Math.PI * frequency * i);
  }
  return [real, imaginary];
}

/** @type {(rows: Float64Array[], wave: Complex) => Complex} */
const alongRows = (rows, [real, imaginary]) => [
  real.map((_, row) => dot(rows[row], real)),
  real.map((_, row) => dot(rows[row], imaginary)),
];

/** @type {(one: Complex, other: Complex) => number} */
const amplitude = ([a, b], [c, d]) =>
  Math.sqrt((dot(a, c) - dot(b, d)) ** 2 + (dot(a, d) + dot(b, c)) ** 2);
