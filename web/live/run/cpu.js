// What the GPU does for a gradient pursuit, done on the CPU.

import { valuesIn } from "../../shared/shape.js";
import { multiplyRows, rowsOf } from "../../shared/vectors.js";
import { checkpointAfter } from "../engine/snapshot.js";
import { Moments } from "../maths/components.js";
import { drawPatches } from "../maths/patches.js";
import { GradientPursuit } from "../maths/pursuit.js";

/** @typedef {import("../engine/index.js").Breathe} Breathe */
/** @typedef {import("../maths/patches.js").Sample} Sample */

const ROWS_AT_ONCE = 256;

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
 * @param {Sample} sample
 * @param {Breathe} breathe
 */
export async function covarianceOf(sample, breathe) {
  const moments = new Moments(valuesIn(sample.grid.shape));
  for await (const { patches } of blocksOf(sample, breathe)) moments.add(patches);
  return moments.covariance();
}

/**
 * @param {Sample} sample
 * @param {import("../maths/space.js").Space} space
 * @param {Breathe} breathe
 */
export async function project(sample, { mean, whitening }, breathe) {
  const features = mean.length;
  const dims = whitening.length / features;
  const z = new Float32Array(sample.count * dims);
  for await (const { first, patches } of blocksOf(sample, breathe)) {
    for (const patch of rowsOf(patches, features)) {
      for (let i = 0; i < features; i++) patch[i] -= mean[i];
    }
    z.set(multiplyRows(patches, whitening, features), first * dims);
  }
  return new CpuSamples(z, dims);
}

/**
 * @param {Sample} sample
 * @param {Breathe} breathe
 */
async function* blocksOf({ grid, seed, count }, breathe) {
  for (let first = 0; first < count; first += ROWS_AT_ONCE) {
    await breathe(first / count);
    yield { first, patches: drawPatches(grid, seed, first, Math.min(first + ROWS_AT_ONCE, count)) };
  }
}

/**
 * @param {CpuSamples} z
 * @param {Float32Array} starts
 * @param {(u: number) => number} dG
 * @param {ConstructorParameters<typeof GradientPursuit>[4]} knobs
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
