// The Gabor fit of any tile of a run, at any checkpoint. A run stores only its final basis's.
import { wrap } from "comlink";

/** @typedef {import("./runs.js").TiledRun} Run */
/** @typedef {import("./runs.js").Frame} Frame */
/** @typedef {import("./runs.js").GaborFit} GaborFit */

const MOST_WORKERS = 4;
const LANES = Math.max(1, Math.min(MOST_WORKERS, navigator.hardwareConcurrency - 1));

/** @type {((tile: Float32Array, shape: number[]) => Promise<GaborFit>)[]} */
const workers = [];
/** @type {WeakMap<Run, Map<string, Promise<GaborFit | null>>>} */
const known = new WeakMap();

/**
 * @param {Run} run
 * @param {Frame} frame
 * @param {number} unit
 * @returns {Promise<GaborFit | null>} null for a unit that has not begun
 */
export function fitUnit(run, frame, unit, lane = 0) {
  const fits = known.get(run) ?? new Map();
  const key = `${frame.view} ${frame.checkpoint} ${unit}`;
  known.set(run, fits);
  const found = fits.get(key) ?? fit(run, frame, unit, lane);
  fits.set(key, found);
  return found;
}

/**
 * The fits of the units that have begun, in no order. It stops short once they are not wanted.
 * @param {Run} run
 * @param {Frame} frame
 * @param {() => boolean} isWanted
 */
export async function fitSheet(run, frame, isWanted) {
  const waiting = [...run.fits.keys()];
  /** @type {GaborFit[]} */
  const fits = [];
  const lanes = Array.from({ length: LANES }, async (_, lane) => {
    while (waiting.length && isWanted()) {
      const found = await fitUnit(run, frame, waiting.pop() ?? 0, lane);
      if (found) fits.push(found);
    }
  });
  await Promise.all(lanes);
  return fits;
}

/**
 * @param {Run} run
 * @param {Frame} frame
 * @param {number} unit
 * @param {number} lane
 */
async function fit({ tiles, steps, fits, shape }, { view, checkpoint }, unit, lane) {
  const tile = tiles.unitAt(view, checkpoint, unit);
  if (!tile.some(Boolean)) return null;
  const final = tiles.unitAt("basis", steps.length - 1, unit);
  if (tile.every((value, i) => value === final[i])) return fits[unit];
  workers[lane] ??= startWorker();
  return workers[lane](tile, shape);
}

/** @returns {(typeof workers)[number]} */
function startWorker() {
  const worker = new Worker(new URL("./fit-worker.js", import.meta.url), { type: "module" });
  /** @type {Promise<never>} */
  const failure = new Promise((_, reject) => {
    worker.onerror = () => reject(new Error("A part of this page did not load."));
  });
  /** @type {import("comlink").Remote<typeof import("../shared/gabor.js").fitGabor>} */
  const remote = wrap(worker);
  return (tile, shape) => Promise.race([failure, remote(tile, shape)]);
}
