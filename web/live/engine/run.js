// Drives a method: keeps the GPU's queue full, and turns what comes back into snapshots.

import { unpad } from "./padding.js";
import { evaluate } from "./plans.js";

/** @import { Program } from "./program.js" */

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

// Well over the 100 ms that a readback takes in Firefox, and short enough for Stop to feel prompt.
const QUEUED_MILLISECONDS = 240;
const BATCHES_QUEUED = 6;
const MOST_DISPATCHES_IN_A_BATCH = 4096;
const CHECKPOINT_RATIO = 1.1;

/** @param {number} step */
export const checkpointAfter = (step) => Math.ceil(CHECKPOINT_RATIO * step);

export class Run {
  #program;
  #longest;
  #destroyed = false;
  #submitted = 0;
  #finished = 0;
  #nextCheckpoint = 1;
  /** The steps that the GPU takes in QUEUED_MILLISECONDS, as far as is known. */
  #pace = 1;

  /** @param {Program} program */
  constructor(program) {
    this.#program = program;
    this.#longest = evaluate(program.plan.longest, program.sizes);
  }

  /**
   * The run advances only while this is being read.
   * @returns {AsyncGenerator<Snapshot, void>}
   */
  async *snapshots() {
    /** @type {Promise<Snapshot[]>[]} */
    const queue = [];
    while (!this.#destroyed) {
      while (this.#submitted < this.#longest && this.#wantsMore(queue.length)) {
        queue.push(this.#submitBatch());
      }
      const batch = await queue.shift()?.catch((error) => {
        if (!this.#destroyed) throw error;
      });
      if (!batch) return;
      for (const snapshot of batch) {
        if (this.#destroyed) return;
        yield snapshot;
        if (snapshot.done || snapshot.diverged) return;
      }
    }
  }

  destroy() {
    this.#destroyed = true;
    this.#program.destroy();
  }

  /** @param {number} queued */
  #wantsMore(queued) {
    // Two at the least, so that the GPU has one to work on while the other is read back.
    return queued < 2 || (queued < BATCHES_QUEUED && this.#submitted - this.#finished < this.#pace);
  }

  #submitBatch() {
    const program = this.#program;
    const most = MOST_DISPATCHES_IN_A_BATCH / program.step.length;
    const steps = Math.ceil(Math.min(this.#pace / BATCHES_QUEUED, most));
    const end = Math.min(this.#submitted + steps, this.#longest);
    const backlog = end - this.#finished;
    const began = performance.now();

    /** @type {boolean[]} */
    const checkpoints = [];
    const reading = program.context.submit((encoder, copyOut) => {
      while (this.#submitted < end) {
        const stop = Math.min(end, this.#nextCheckpoint);
        program.advance(encoder, stop - this.#submitted);
        program.report(encoder, copyOut);
        this.#submitted = stop;
        checkpoints.push(stop === this.#nextCheckpoint);
        if (stop === this.#nextCheckpoint) this.#nextCheckpoint = checkpointAfter(stop);
      }
    });
    const batch = reading.then((read) => {
      const measured = (backlog * QUEUED_MILLISECONDS) / (performance.now() - began);
      this.#pace = Math.min(measured, 4 * BATCHES_QUEUED * backlog);
      this.#finished = Math.max(this.#finished, end);
      const each = program.plan.readout.length;
      return checkpoints.map((checkpoint, index) =>
        this.#decode(read.slice(index * each, (index + 1) * each), checkpoint),
      );
    });
    // A run that ends early leaves batches that nobody waits for.
    batch.catch(() => {});
    return batch;
  }

  /**
   * @param {ArrayBuffer[]} read The buffers progress, units and, where they differ, filters.
   * @param {boolean} checkpoint
   * @returns {Snapshot}
   */
  #decode([progress, ...matrices], checkpoint) {
    const { context, sizes } = this.#program;
    const [units, filters = units] = matrices.map((bytes) =>
      unpad(context, new Float32Array(bytes), sizes.K, sizes.M),
    );
    const [step, found, diverged] = new Uint32Array(progress);
    const tallies = new Uint32Array(progress).subarray(4);
    return {
      step,
      units,
      filters,
      found,
      iterations: tallies.filter((_, index) => index % 2 === 0),
      converged: tallies.filter((_, index) => index % 2 === 1),
      done: found === sizes.K && !diverged,
      diverged: diverged !== 0,
      checkpoint,
    };
  }
}
