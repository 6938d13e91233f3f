// The orders in which a sheet can show a run's units.
import { colourName } from "../shared/gabor-colour.js";
import { isGabor } from "../shared/gabor-function.js";

/** @typedef {import("./runs.js").GaborFit} GaborFit */

// Only a Gabor has an orientation and a frequency worth sorting by.
const LAST = 1000;
const COLOURS = ["blue–orange", "green–magenta", "grey"];

/** @param {GaborFit} fit */
const byOrientation = (fit) => (isGabor(fit) ? fit.orientation : LAST);

/** @type {Map<string | undefined, (fit: GaborFit) => number>} */
const KEYS = new Map([
  ["colour", (fit) => 2 * LAST * COLOURS.indexOf(colourName(fit)) + byOrientation(fit)],
  ["orientation", byOrientation],
  ["frequency", (fit) => (isGabor(fit) ? fit.peak_frequency : LAST)],
  ["fit", (fit) => -fit.r2],
]);

/**
 * The unit at each place. It follows the final fits, so that tiles stay put while time passes.
 * @param {GaborFit[]} fits
 * @param {string | undefined} sort
 */
export function sortedUnits(fits, sort) {
  const keys = fits.map(KEYS.get(sort) ?? (() => 0));
  return [...fits.keys()].sort((one, other) => keys[one] - keys[other]);
}
