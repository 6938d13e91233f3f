// Loads runs on demand. site_builder/results/ writes these files.
import { unpackTiles } from "../shared/keyframes.js";

const RUNS_KEPT = 12;

/** @typedef {import("../shared/keyframes.js").Tiles} Tiles */
/** @typedef {import("../shared/keyframes.js").View} View */
/** @typedef {import("../shared/gabor.js").GaborFit} GaborFit */

/**
 * @typedef {object} Projections
 * @property {number[][]} counts for each unit, in equal bins of ±limit standard deviations
 * @property {number} limit
 * @property {number} patches
 * @property {boolean} whitened
 * @property {(number | null)[]} contrast G at equal steps from −reach to reach
 * @property {number} reach
 * @property {number | null} gaussianContrast
 * @property {number} gaussianTailMass
 */

/**
 * @typedef {object} Run
 * @property {string} name
 * @property {Tiles | null} tiles
 * @property {number} size
 * @property {boolean} hasHistory
 * @property {number[]} steps
 * @property {string} timeLabel
 * @property {string} line
 * @property {[string, string][]} scores
 * @property {Record<string, string>} knobs
 * @property {string} warning
 * @property {string} command
 * @property {string | null} live
 * @property {Record<string, (number | null)[]>} curves
 * @property {Record<keyof GaborFit, number[]>} gabors
 * @property {Record<string, (number | boolean | null)[]>} units
 * @property {Projections | null} projections
 */

/** @type {Map<string, Promise<Run>>} */
const recent = new Map();

/** @param {string} file */
async function request(file) {
  const response = await fetch(`data/${file}`);
  if (!response.ok) throw new Error(`The server answered ${response.status}.`);
  return response;
}

/** @param {string} file */
export const loadJson = async (file) => (await request(file)).json();

/** @param {string} file */
export function loadRun(file) {
  const run = recent.get(file) ?? read(file);
  recent.delete(file);
  recent.set(file, run);
  if (recent.size > RUNS_KEPT) recent.delete([...recent.keys()][0]);
  run.catch(() => recent.delete(file));
  return run;
}

/**
 * @param {string} file
 * @returns {Promise<Run>}
 */
async function read(file) {
  const run = await loadJson(file);
  return { ...run, tiles: run.tiles && (await unpackTiles(await request(run.tiles))) };
}

/**
 * The Gabor fitted to each of a run's final basis functions.
 * @param {Run} run
 */
export function fitsOf({ gabors }) {
  const columns = Object.entries(gabors);
  return gabors.r2.map(
    (_, unit) =>
      /** @type {GaborFit} */ (Object.fromEntries(columns.map(([name, all]) => [name, all[unit]]))),
  );
}
