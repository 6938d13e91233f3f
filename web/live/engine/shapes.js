// Chooses among a plan's kernel shapes by timing them on the adapter at hand.

import { GpuRefusal, TOO_LARGE } from "./context.js";
import { evaluate, fittingSizes } from "./plans.js";
import { Program } from "./program.js";

/** @import { Context } from "./context.js" */
/** @import { Plan, Sizes } from "./plans.js" */

/** @type {WeakMap<Context, Map<string, number>>} The winners, by shapes and sizes. */
const winners = new WeakMap();

/**
 * The plan, prepared in its fastest shape.
 * @param {Context} context
 * @param {Plan} plan
 * @param {Sizes} given
 * @param {Record<string, GPUBuffer>} inputs
 * @param {string} [objective]
 */
export async function fastestProgram(context, plan, given, inputs, objective) {
  const candidates = fittingSizes(plan, { ...context.facts, ...given });
  if (candidates.length === 0) {
    throw new GpuRefusal(`This GPU's workgroups are too small for this run. ${TOO_LARGE}`);
  }
  /** @param {Sizes} sizes */
  const prepare = (sizes) => new Program(context, plan, sizes).prepare(inputs, objective);
  // The page's clock is no substitute: in Firefox a readback takes far longer than the trial.
  if (candidates.length === 1 || !context.device.features.has("timestamp-query")) {
    return prepare(candidates[0]);
  }

  const known = winners.get(context) ?? new Map();
  winners.set(context, known);
  const key = JSON.stringify([plan.shapes, given.N, given.M, given.K]);
  if (!known.has(key)) {
    const times = await Promise.all(candidates.map((sizes) => prepare(sizes).then(trial)));
    known.set(key, times.indexOf(Math.min(...times)));
  }
  return prepare(candidates[known.get(key)]);
}

/**
 * Spends a program on a few steps, and returns their nanoseconds.
 * @param {Program} program
 */
async function trial(program) {
  const { context, plan, sizes } = program;
  const querySet = context.device.createQuerySet({ type: "timestamp", count: 2 });
  const times = context.allocate(16, GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC);
  try {
    const steps = evaluate(plan.trial_steps, sizes);
    const [bytes] = await context.submit((encoder, copyOut) => {
      // An idle GPU takes a moment to raise its clock.
      program.advance(encoder, steps);
      program.advance(encoder, steps, {
        querySet,
        beginningOfPassWriteIndex: 0,
        endOfPassWriteIndex: 1,
      });
      encoder.resolveQuerySet(querySet, 0, 2, times, 0);
      copyOut(times);
    });
    const [began, ended] = new BigUint64Array(bytes);
    return Number(ended - began);
  } finally {
    program.destroy();
    context.release(times);
    querySet.destroy();
  }
}
