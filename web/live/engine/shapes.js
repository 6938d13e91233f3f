// Chooses among a plan's kernel shapes. On a GPU that we have never met, any of them may fail to
// compile or to allocate, or be skipped without a word, so each is tried alone and checked.

import { GpuRefusal, SKIPPED, TOO_LARGE } from "./context.js";
import { evaluate, fittingSizes } from "./plans.js";
import { Program } from "./program.js";

/** @import { Context } from "./context.js" */
/** @import { Plan, Sizes } from "./plans.js" */

/**
 * @typedef {object} Job
 * @property {Record<string, GPUBuffer>} inputs
 * @property {{wgsl: string, values: number[]}} objective
 * @property {AbortSignal} signal
 */

/** @typedef {{program: Program, readout: ArrayBuffer[]}} Begun A program after its first step. */

/** Too small to disturb a sum, if it is left where it was put. */
const MARK = Float32Array.of(1.2345e-30);
const MOST_DISAGREEMENT = 1e-3;

/** @type {WeakMap<Context, Map<string, number>>} The winners, by shapes and sizes. */
const winners = new WeakMap();

export class Shapes {
  #context;
  #plan;
  #fitting;
  #known;
  #key;

  /**
   * @param {Context} context
   * @param {Plan} plan
   * @param {Sizes} given
   */
  constructor(context, plan, given) {
    this.#context = context;
    this.#plan = plan;
    this.#fitting = fittingSizes(plan, { ...context.facts, ...given });
    if (this.#fitting.length === 0) {
      throw new GpuRefusal(`This GPU's workgroups are too small for this run. ${TOO_LARGE}`);
    }
    this.#known = winners.get(context) ?? new Map();
    winners.set(context, this.#known);
    this.#key = JSON.stringify([plan.shapes, given.N, given.M, given.K, given.batch]);
  }

  /** The sizes of the shape that has won a trial, or else of the first. */
  get favourite() {
    return this.#fitting[this.#known.get(this.#key) ?? 0];
  }

  /**
   * The first shape that works.
   * @param {Job} job
   */
  async begin(job) {
    let failure;
    for (const sizes of new Set([this.favourite, ...this.#fitting])) {
      try {
        return await this.#try(sizes, job);
      } catch (error) {
        failure ??= error;
      }
    }
    throw failure;
  }

  /**
   * Times the shapes, once for each size of run, while the run goes on in the one that began it.
   * @param {Job} job
   * @param {Begun} begun
   * @returns {Promise<Program | null>} One that is faster, and takes the same first step.
   */
  async improveOn(job, { program, readout }) {
    if (!this.#isWorthTiming(program)) return null;
    /** @type {{program?: Program, time: number}} */
    let best = { time: Infinity };
    for (const sizes of this.#fitting) {
      const rival = await this.#try(sizes, job).catch(() => null);
      const agrees = rival && agree(rival.readout[1], readout[1]);
      const time = agrees ? await timed(rival.program).catch(() => NaN) : NaN;
      // Some clocks run backwards.
      const wins = time >= 0 && time < best.time;
      (wins ? best : rival)?.program?.destroy();
      if (wins) best = { program: rival?.program, time };
    }
    const sizes = best.program?.sizes ?? program.sizes;
    if (!job.signal.aborted) this.#known.set(this.#key, this.#fitting.indexOf(sizes));
    if (best.program && sizes !== program.sizes) return best.program;
    best.program?.destroy();
    return null;
  }

  /** @param {Program} program */
  #isWorthTiming({ step, sizes }) {
    const { device, firstAllowance } = this.#context;
    const work = step.reduce((sum, call) => sum + call.work, 0);
    return (
      this.#fitting.length > 1 &&
      !this.#known.has(this.#key) &&
      // The page's clock is no substitute: in Firefox a readback takes far longer than the trial.
      device.features.has("timestamp-query") &&
      2 * evaluate(this.#plan.trial_steps, sizes) * work <= firstAllowance
    );
  }

  /**
   * Takes the first step in one shape, and checks that its kernels ran.
   * @param {Sizes} sizes
   * @param {Job} job
   * @returns {Promise<Begun>}
   */
  async #try(sizes, { inputs, objective, signal }) {
    signal.throwIfAborted();
    const context = this.#context;
    const program = await new Program(context, this.#plan, sizes).prepare(inputs, objective);
    try {
      const witnesses = this.#plan.witnesses.map((name) => program.buffers[name]);
      for (const buffer of witnesses) context.write(buffer, MARK);
      await program.advanceSafely(signal);
      const readout = await context.submit((encoder, copyOut) => {
        program.report(encoder, copyOut);
        for (const buffer of witnesses) copyOut(buffer, MARK.byteLength);
      });
      const marks = readout.splice(this.#plan.readout.length);
      const isMarked = marks.some((bytes) => new Float32Array(bytes)[0] === MARK[0]);
      if (isMarked || new Uint32Array(readout[0])[0] !== 1) throw new GpuRefusal(SKIPPED);
      return { program, readout };
    } catch (error) {
      program.destroy();
      throw error;
    }
  }
}

/**
 * @param {ArrayBuffer} one
 * @param {ArrayBuffer} other
 */
function agree(one, other) {
  const [ours, theirs] = [new Float32Array(one), new Float32Array(other)];
  return ours.every((value, i) => Math.abs(value - theirs[i]) < MOST_DISAGREEMENT);
}

/**
 * Spends a program on a few steps, and returns their nanoseconds.
 * @param {Program} program
 */
async function timed(program) {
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
    context.release(times);
    querySet.destroy();
  }
}
