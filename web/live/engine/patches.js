// Cuts patches on the GPU, a chunk at a time, for their covariance or for z. Only z has to fit.

import { channelsOf, sideOf, valuesIn } from "../../shared/shape.js";
import { placesOf } from "../maths/patches.js";
import { compilePlan } from "./compile.js";
import { Samples, withProgram } from "./data.js";
import { pad } from "./padding.js";
import { fittingSizes } from "./plans.js";

/** @import { Context } from "./context.js" */
/** @import { Program } from "./program.js" */
/** @import { Sample } from "../maths/patches.js" */

/** @typedef {(done: number) => Promise<void>} Breathe Awaited often, with the share that is done. */

/** @typedef {{shape: number[], count: number, isBytes: boolean}} Layout */

/** Of a float32 sum, beside the largest variance. Sums of bytes are exact. */
const ROUNDING = 1e-7;

/**
 * @param {Context} context
 * @param {Sample} sample
 * @param {Breathe} breathe
 * @returns {Promise<import("../maths/components.js").Covariance>}
 */
export async function covarianceOf(context, sample, breathe) {
  const { sizes, unit } = layoutOf(sample);
  const task = { plan: context.bundle.moments, sizes, arrays: { pixels: sample.grid.pixels } };
  const readout = await withProgram(context, task, async (program) => {
    await eachChunk(program, sample, breathe);
    return context.submit((encoder, copyOut) => program.report(encoder, copyOut));
  });
  const [high, low] = readout.map((bytes) => new Float32Array(bytes));
  const [features, stride] = [sizes.M - 1, context.padded(sizes.M)];
  const average = (/** @type {number} */ at) => (4096 * high[at] + low[at]) / sample.count;
  const centre = Float64Array.from({ length: features }, (_, i) => average(features * stride + i));
  const matrix = new Float64Array(features ** 2);
  for (let i = 0; i < features; i++) {
    for (let j = 0; j <= i; j++) {
      matrix[i * features + j] = unit ** 2 * (average(i * stride + j) - centre[i] * centre[j]);
    }
  }
  const mean = centre.map((level) => unit * (level + sizes.OFFSET));
  return { mean, matrix, rounding: sizes.BYTES ? 0 : ROUNDING };
}

/**
 * The samples z = whitening · (patch − mean).
 * @param {Context} context
 * @param {Sample} sample
 * @param {Pick<import("../maths/space.js").Space, "mean" | "whitening">} space
 * @param {Breathe} breathe
 */
export async function project(context, sample, { mean, whitening }, breathe) {
  const { sizes, unit } = layoutOf(sample);
  const [features, dims] = [mean.length, whitening.length / mean.length];
  // The weight of the 1 that ends each patch takes away the mean.
  const filters = new Float32Array(dims * sizes.M);
  for (let row = 0; row < dims; row++) {
    let shift = 0;
    for (let i = 0; i < features; i++) {
      filters[row * sizes.M + i] = unit * whitening[row * features + i];
      shift += whitening[row * features + i] * (unit * sizes.OFFSET - mean[i]);
    }
    filters[row * sizes.M + features] = shift;
  }
  const rowBytes = 4 * context.padded(dims);
  const z = await context.checked(() => context.allocate(rowBytes * context.padded(sample.count)));
  const arrays = { pixels: sample.grid.pixels, starts: pad(context, filters, sizes.M) };
  const task = { plan: context.bundle.whitening, sizes: { ...sizes, K: dims }, arrays };
  try {
    await withProgram(context, task, (program) =>
      eachChunk(program, sample, breathe, (encoder, first, rows) => {
        const { projections } = program.buffers;
        encoder.copyBufferToBuffer(projections, 0, z, first * rowBytes, rows * rowBytes);
      }),
    );
  } catch (error) {
    context.release(z);
    throw error;
  }
  return new Samples(context, { samples: z }, { N: sample.count, M: dims });
}

/**
 * Compiles the plans while the images are on their way.
 * @param {Context} context
 * @param {Layout} layout
 * @param {number} dims
 * @param {boolean} needsCovariance
 */
export function compilePatches(context, layout, dims, needsCovariance) {
  const sizes = { ...context.facts, ...sizesOf(layout), K: dims };
  const { moments, whitening } = context.bundle;
  const plans = needsCovariance ? [moments, whitening] : [whitening];
  return Promise.all(plans.map((plan) => compilePlan(context, plan, fittingSizes(plan, sizes)[0])));
}

/** @param {Layout} layout */
function sizesOf({ shape, count, isBytes }) {
  return {
    N: count,
    M: valuesIn(shape) + 1,
    SIDE: sideOf(shape),
    CHANNELS: channelsOf(shape),
    BYTES: Number(isBytes),
    OFFSET: isBytes ? 128 : 0,
  };
}

/**
 * The sizes that cut_patches.wgsl needs, and the `unit` of the levels that it leaves.
 * @param {Sample} sample
 */
function layoutOf({ grid: { pixels, shape }, count }) {
  const isBytes = pixels instanceof Uint8Array;
  return { sizes: sizesOf({ shape, count, isBytes }), unit: isBytes ? 1 / 255 : 1 };
}

/**
 * @param {Program} program
 * @param {Sample} sample
 * @param {Breathe} breathe
 * @param {(encoder: GPUCommandEncoder, first: number, rows: number) => void} [keep]
 */
async function eachChunk(program, { grid, seed, count }, breathe, keep) {
  const { context, sizes, buffers } = program;
  let [previous, queued] = [Promise.resolve(), 0];
  for (let first = 0; first < count; first += sizes.rows) {
    const rows = Math.min(sizes.rows, count - first);
    const places = new Uint32Array(2 * sizes.rows);
    places.set(placesOf(grid, seed, first, first + rows));
    context.write(buffers.places, places);
    await program.advanceSafely();
    if (keep) await context.submit((encoder) => keep(encoder, first, rows));
    // Waiting for the GPU costs Firefox 100 ms, but Stop cannot take back what is queued.
    queued += program.load;
    if (queued > 1 / 2) {
      await previous;
      [previous, queued] = [context.idle(), 0];
    }
    await breathe(first / count);
  }
}
