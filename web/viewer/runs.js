// Loads runs on demand. site_builder/results/ writes these files.
import { count } from "../shared/format.js";
import { unpackTiles } from "../shared/keyframes.js";

const RUNS_KEPT = 12;
export const VIEWS = { basis: "Basis function", filters: "Filter", outputs: "Output" };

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
 * @property {number[]} shape of a tile
 * @property {boolean} hasHistory
 * @property {number[]} steps
 * @property {string} timeLabel
 * @property {string} order of its units, to follow "in the order"
 * @property {string} line
 * @property {Record<string, [label: string, text: string]>} measures at the end of the run
 * @property {string[]} listed the measures that a tab always prints
 * @property {Record<string, string>} knobs
 * @property {string} warning
 * @property {string | null} command
 * @property {string | null} live
 * @property {Record<string, (number | null)[]>} curves
 * @property {{[Name in keyof GaborFit]: GaborFit[Name][]}} gabors fitted to the final basis
 * @property {GaborFit[]} fits the same, unit by unit
 * @property {Record<string, (number | boolean | null)[]>} units
 * @property {Projections | null} projections
 */

/** @typedef {Run & {tiles: Tiles}} TiledRun */
/** @typedef {{view: View, checkpoint: number}} Frame */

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
  const columns = Object.entries(run.gabors);
  const fits = Array.from(run.gabors.r2 ?? [], (_, unit) =>
    Object.fromEntries(columns.map(([name, all]) => [name, all[unit]])),
  );
  return { ...run, fits, tiles: run.tiles && (await unpackTiles(await request(run.tiles))) };
}

/**
 * @param {Run} run
 * @returns {run is TiledRun}
 */
export const hasTiles = (run) => run.tiles !== null;

/** @type {(run: Run, frame: Frame) => boolean} */
export const isFinal = ({ steps }, { checkpoint }) => checkpoint === steps.length - 1;

/** @type {(run: Run, frame: Frame) => string} */
export const when = (run, frame) =>
  isFinal(run, frame) ? "at the end" : `at step ${count(run.steps[frame.checkpoint])}`;
