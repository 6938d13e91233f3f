// What a run's readback means.

import { unpad } from "./padding.js";

/**
 * @typedef {object} Snapshot
 * @property {number} step Steps so far, over all units.
 * @property {Float32Array} units K × M basis functions. A unit not yet begun is zero.
 * @property {Float32Array} filters K × M, what each unit multiplies a sample by.
 * @property {number} found Finished units.
 * @property {Uint32Array} iterations Each unit's steps, where units climb one at a time.
 * @property {Uint32Array} converged Likewise, 0 or 1 for each unit.
 * @property {boolean} done
 * @property {boolean} diverged A value has stopped being finite, and the run has ended.
 * @property {boolean} checkpoint Whether the step is on the log-spaced schedule.
 */

const CHECKPOINT_RATIO = 1.1;

/** @param {number} step */
export const checkpointAfter = (step) => Math.ceil(CHECKPOINT_RATIO * step);

/**
 * @param {import("./program.js").Program} program
 * @param {ArrayBuffer[]} readout The buffers progress, units and, where they differ, filters.
 * @param {boolean} checkpoint
 * @returns {Snapshot}
 */
export function decode({ context, sizes }, [progress, ...matrices], checkpoint) {
  const [units, filters = units] = matrices.map((bytes) =>
    unpad(context, new Float32Array(bytes), sizes.K, sizes.M),
  );
  const [step, found, flagged] = new Uint32Array(progress);
  // A shader's compiler may assume that nothing overflows, and drop the kernels' own tests.
  const diverged = flagged !== 0 || !isAllFinite(units) || !isAllFinite(filters);
  const tallies = new Uint32Array(progress).subarray(4, 4 + 2 * sizes.K);
  return {
    step,
    units,
    filters,
    found,
    iterations: tallies.filter((_, index) => index % 2 === 0),
    converged: tallies.filter((_, index) => index % 2 === 1),
    done: found === sizes.K && !diverged,
    diverged,
    checkpoint,
  };
}

/** @param {Float32Array} values */
function isAllFinite(values) {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i];
  return Number.isFinite(sum);
}
