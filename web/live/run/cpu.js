// What the GPU does for a gradient pursuit, done on the CPU.

import { multiplyRows, rowsOf } from "../../shared/vectors.js";
import { checkpointAfter } from "../engine/run.js";
import { GradientPursuit } from "../maths/pursuit.js";

const ROWS_AT_ONCE = 512;

/** Rows of z in memory, with the methods of the GPU's `Samples`. */
export class CpuSamples {
  /**
   * @param {Float32Array} rows
   * @param {number} dims
   */
  constructor(rows, dims) {
    this.rows = rows;
    this.dims = dims;
    this.count = rows.length / dims;
  }

  /** @param {Float32Array} units */
  async projections(units) {
    return multiplyRows(units, this.rows, this.dims);
  }

  destroy() {}
}

/**
 * @param {Float32Array} patches
 * @param {import("../maths/space.js").Space} space
 * @param {(done: number) => Promise<void>} breathe
 */
export async function project(patches, { mean, whitening }, breathe) {
  const features = mean.length;
  const dims = whitening.length / features;
  const z = new Float32Array((patches.length / features) * dims);
  for (let start = 0; start < patches.length; start += ROWS_AT_ONCE * features) {
    const block = patches.slice(start, start + ROWS_AT_ONCE * features);
    for (const patch of rowsOf(block, features)) {
      for (let i = 0; i < features; i++) patch[i] -= mean[i];
    }
    z.set(multiplyRows(block, whitening, features), (start / features) * dims);
    await breathe(start / patches.length);
  }
  return new CpuSamples(z, dims);
}

/**
 * @param {CpuSamples} z
 * @param {Float32Array} starts
 * @param {(u: number) => number} dG
 * @param {import("../settings/table.js").Knobs} knobs
 * @param {import("./pacing.js").Pacer} pacer
 * @returns {Generator<import("../engine/index.js").Snapshot>}
 */
export function* pursue(z, starts, dG, knobs, pacer) {
  const pursuit = new GradientPursuit(z.rows, z.dims, starts, dG, knobs);
  let nextCheckpoint = 1;
  while (!pursuit.done && !pursuit.diverged) {
    pursuit.step();
    const { steps: step, found, done, diverged } = pursuit;
    const checkpoint = step === nextCheckpoint;
    if (checkpoint) nextCheckpoint = checkpointAfter(step);
    if (!(checkpoint || done || diverged || pacer.needsBreath)) continue;
    const units = Float32Array.from(pursuit.units);
    const [iterations, converged] = [pursuit.iterations.slice(), pursuit.converged.slice()];
    yield { step, units, filters: units, found, iterations, converged, done, diverged, checkpoint };
  }
}
