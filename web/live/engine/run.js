// Drives a method: keeps the GPU's queue full, and turns what comes back into snapshots.

import { GpuRefusal, SKIPPED } from "./context.js";
import { evaluate } from "./plans.js";
import { checkpointAfter, decode } from "./snapshot.js";

/** @import { Program } from "./program.js" */
/** @import { Begun, Job, Shapes } from "./shapes.js" */
/** @import { Snapshot } from "./snapshot.js" */

// The work that is queued beyond two readbacks' worth. A slider must wait for all of it.
const QUEUED_MILLISECONDS = { steered: 8, plain: 90 };
const BATCHES_QUEUED = 3;
const MOST_DISPATCHES_IN_A_BATCH = 4096;
const MODEST_STEPS = 256;
/** A shorter run would be over before a faster shape had been found. */
const TRIALS_AFTER_MILLISECONDS = 400;

export class Run {
  /** Settles when the other shapes have been tried, if the run has lasted long enough for that. */
  trials = Promise.resolve();
  #shapes;
  #job;
  #begun;
  #program;
  #longest;
  #abort;
  /** @type {Set<GPUBuffer>} Those still on their way back. */
  #copies = new Set();
  #submitted = 1;
  #finished = 1;
  #nextCheckpoint;
  /** The steps to keep queued, as far as is known. */
  #pace = 1;
  /** The shortest wait for a readback: a few milliseconds in Chromium, and 100 in Firefox. */
  #latency = Infinity;

  /**
   * @param {Shapes} shapes
   * @param {Job} job
   * @param {Begun} begun
   * @param {AbortController} abort Of the job's signal.
   * @param {boolean} hasCheckpoints
   */
  constructor(shapes, job, begun, abort, hasCheckpoints) {
    this.#shapes = shapes;
    this.#job = job;
    this.#begun = begun;
    this.#abort = abort;
    this.#program = begun.program;
    this.#longest = evaluate(begun.program.plan.longest, begun.program.sizes);
    this.#nextCheckpoint = hasCheckpoints ? checkpointAfter(1) : Infinity;
  }

  /**
   * The run advances only while this is being read.
   * @returns {AsyncGenerator<Snapshot, void>}
   */
  async *snapshots() {
    const { signal } = this.#job;
    const queue = [Promise.resolve([decode(this.#program, this.#begun.readout, true)])];
    let trialsAt = performance.now() + TRIALS_AFTER_MILLISECONDS;
    while (!signal.aborted) {
      while (this.#submitted < this.#longest && this.#wantsMore(queue.length)) {
        const batch = this.#submitBatch();
        // A run that ends early leaves batches that nobody waits for.
        batch.catch(() => {});
        queue.push(batch);
      }
      if (performance.now() > trialsAt) {
        trialsAt = Infinity;
        this.trials = this.#improve().catch(() => {});
      }
      const batch = await queue.shift()?.catch((error) => {
        if (!signal.aborted) throw error;
      });
      if (!batch) return;
      for (const snapshot of batch) {
        if (signal.aborted) return;
        yield snapshot;
        if (snapshot.done || snapshot.diverged) return;
      }
    }
  }

  /** @param {number[]} values The objective's new numbers. */
  steer(values) {
    if (!this.#job.signal.aborted) this.#program.steer(values);
  }

  destroy() {
    this.#abort.abort();
    this.#program.destroy();
    this.#program.context.release(this.#job.inputs.starts, ...this.#copies);
  }

  async #improve() {
    const faster = await this.#shapes.improveOn(this.#job, this.#begun);
    if (!faster) return;
    if (this.#job.signal.aborted) return faster.destroy();
    const slower = this.#program;
    const copied = faster.takeOver(slower);
    this.#program = faster;
    slower.destroy();
    await copied;
  }

  /** @param {number} queued */
  #wantsMore(queued) {
    if (this.#program.load > 1) return queued === 0;
    // Two at the least, so that the GPU has one to work on while the other is read back.
    return queued < 2 || (queued < BATCHES_QUEUED && this.#submitted - this.#finished < this.#pace);
  }

  async #submitBatch() {
    const program = this.#program;
    const isHeavy = program.load > 1;
    const most = isHeavy ? 1 : MOST_DISPATCHES_IN_A_BATCH / program.step.length;
    // Nobody knows when a pursuit will end, and the steps that are queued past its end delay it.
    const modest = Math.max(MODEST_STEPS, this.#submitted / (2 * BATCHES_QUEUED));
    const steps = Math.ceil(Math.min(this.#pace / BATCHES_QUEUED, most, modest));
    const [start, end] = [this.#submitted, Math.min(this.#submitted + steps, this.#longest)];
    const stops = this.#stopsUpTo(end);
    const [backlog, began] = [end - this.#finished, performance.now()];
    this.#submitted = end;

    if (isHeavy) await program.advanceSafely(this.#job.signal);
    const read = await program.context.submit((encoder, copyOut) => {
      stops.forEach(({ step }, index) => {
        if (!isHeavy) program.advance(encoder, step - (stops[index - 1]?.step ?? start));
        program.report(encoder, (buffer) => this.#copies.add(copyOut(buffer)));
      });
    });
    for (const copy of this.#copies) {
      if (!program.context.buffers.has(copy)) this.#copies.delete(copy);
    }
    this.#finished = Math.max(this.#finished, end);
    this.#learnPace(backlog, performance.now() - began);
    return stops.map(({ step, checkpoint }) => {
      const snapshot = decode(program, read.splice(0, program.plan.readout.length), checkpoint);
      if (snapshot.step === step || snapshot.done || snapshot.diverged) return snapshot;
      throw new GpuRefusal(SKIPPED);
    });
  }

  /**
   * The steps of a batch at which to take snapshots.
   * @param {number} end
   */
  #stopsUpTo(end) {
    const stops = [];
    while (this.#nextCheckpoint <= end) {
      stops.push({ step: this.#nextCheckpoint, checkpoint: true });
      this.#nextCheckpoint = checkpointAfter(this.#nextCheckpoint);
    }
    return stops.at(-1)?.step === end ? stops : [...stops, { step: end, checkpoint: false }];
  }

  /**
   * @param {number} steps Those that were waiting when a batch was submitted, its own included.
   * @param {number} milliseconds Until it came back.
   */
  #learnPace(steps, milliseconds) {
    this.#latency = Math.min(this.#latency, milliseconds);
    const queued = QUEUED_MILLISECONDS[this.#job.objective.values.length ? "steered" : "plain"];
    const growth = (queued + 2 * this.#latency) / milliseconds;
    this.#pace = steps * Math.min(growth, 8 * BATCHES_QUEUED);
  }
}
