// The least-squares Gabor fit: the twin of gaborlab/analysis/gabor.py, one tile at a time.

import { separate } from "./gabor-colour.js";
import { descend } from "./gabor-descent.js";
import { renderGabor } from "./gabor-function.js";
import { startingPoints } from "./gabor-starts.js";
import { circularVariance, measureTuning } from "./gabor-tuning.js";
import { isColour, sideOf } from "./shape.js";
import { dot } from "./vectors.js";

export * from "./gabor-function.js";

/**
 * @typedef {object} Gabor
 * @property {number} r2 The share of the variance about the tile's mean that is explained.
 * @property {number} x The centre's column, from 0 at the left pixel.
 * @property {number} y The centre's row, from 0 at the top pixel.
 * @property {number} orientation Of the stripes, in degrees anticlockwise; 90 is vertical.
 * @property {number} frequency The carrier's, which a narrow fit leaves open: show the peak's.
 * @property {number} sigma_across
 * @property {number} sigma_along
 * @property {number} amplitude
 * @property {number} phase Radians.
 * @property {"gabor" | "blob" | "pixel" | "none"} kind
 * @property {number} peak_frequency Where the function's spectrum peaks, in cycles a pixel.
 * @property {number} nx The envelope's width across the stripes, in cycles of `peak_frequency`.
 * @property {number} ny And along them.
 */
/** @typedef {Gabor & import("./gabor-colour.js").Colour} GaborFit */
/** @typedef {Omit<GaborFit, "kind" | "peak_frequency" | "nx" | "ny">} Fitted */

const GABOR_R2 = 0.8;
const ONE_PIXEL = 0.5;
const BAND_PASS = 0.5;
const ORIENTED = 0.55;
const TRIAL_STEPS = 8;
const FINAL_STEPS = 40;
const FLAT = 1e-6;

/**
 * A tile that is flat, or not finite, scores 0.
 * @param {ArrayLike<number>} tile Row by row, at any scale.
 * @param {import("./shape.js").Shape} shape
 * @returns {GaborFit}
 */
export function fitGabor(tile, shape) {
  const [values, size] = [Float64Array.from(tile), sideOf(shape)];
  return probed(isColour(shape) ? fitColour(values, size) : fitGrey(values, size), size);
}

/**
 * One colour times one Gabor. What a tile has in other colours counts as unexplained.
 * @param {Float64Array} values
 * @param {number} size
 * @returns {Fitted}
 */
function fitColour(values, size) {
  const { pattern, ...colour } = separate(values);
  const fit = fitGrey(pattern, size);
  const rest = dot(values, values) - dot(pattern, pattern);
  const error = (1 - fit.r2) * spreadOf(pattern) + rest;
  const channels = [0, 1, 2].map((channel) => values.filter((_, i) => i % 3 === channel));
  const spread = channels.reduce((sum, channel) => sum + spreadOf(channel), 0);
  return { ...fit, ...colour, r2: fit.amplitude > 0 ? 1 - error / spread : 0 };
}

/**
 * The sum of squares about the mean.
 * @param {Float64Array} values
 */
function spreadOf(values) {
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
  return values.reduce((sum, value) => sum + (value - mean) ** 2, 0);
}

/**
 * @param {Float64Array} pixels
 * @param {number} size
 */
function fitGrey(pixels, size) {
  const peak = pixels.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const scaled = pixels.map((value) => value / peak);
  const spread = spreadOf(scaled);
  if (!(spread > FLAT ** 2 * scaled.length)) {
    return described(0, [(size - 1) / 2, (size - 1) / 2, 0, 0, 0, 0, 0, 0], 0);
  }
  const best = startingPoints(scaled, size)
    .map((start) => descend(scaled, size, start, TRIAL_STEPS))
    .reduce((one, other) => (other.error < one.error ? other : one));
  const { point, error } = descend(scaled, size, best.point, FINAL_STEPS);
  return described(1 - error / spread, point, peak);
}

/**
 * Adds what follows from the function as it is drawn.
 * @param {Fitted} fit
 * @param {number} size
 * @returns {GaborFit}
 */
function probed(fit, size) {
  const drawn = renderGabor({ ...fit, amplitude: Math.sign(fit.amplitude) }, [size, size]);
  const { peak_frequency, curve, uniform } = measureTuning(drawn, size);
  const energy = dot(drawn, drawn);
  const isOriented = circularVariance(curve.map((response) => response ** 2)) < ORIENTED;
  /** @type {GaborFit["kind"]} */
  let kind = isOriented && uniform ** 2 < BAND_PASS ? "gabor" : "blob";
  if (drawn.some((value) => value ** 2 > ONE_PIXEL * energy)) kind = "pixel";
  if (!(fit.r2 > GABOR_R2)) kind = "none";
  const [nx, ny] = [fit.sigma_across * peak_frequency, fit.sigma_along * peak_frequency];
  return { ...fit, kind, peak_frequency, nx, ny };
}

/**
 * @param {number} r2
 * @param {number[]} point
 * @param {number} peak
 * @returns {Fitted}
 */
function described(r2, [x, y, angle, frequency, logAcross, logAlong, even, odd], peak) {
  // Half a turn gives the same function, once the odd part changes sign.
  const halfTurns = Math.floor(angle / Math.PI);
  return {
    r2,
    x,
    y,
    orientation: (angle / Math.PI - halfTurns) * 180,
    frequency,
    sigma_across: Math.exp(logAcross),
    sigma_along: Math.exp(logAlong),
    amplitude: Math.hypot(even, odd) * peak,
    phase: Math.atan2(halfTurns % 2 ? odd : -odd, even),
  };
}
