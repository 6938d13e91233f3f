// A plan with its sizes filled in: buffers allocated, kernels compiled, dispatches ready to encode.

import { compilePlan } from "./compile.js";
import { evaluate } from "./plans.js";

/** @import { Context } from "./context.js" */
/** @import { Kernel } from "./compile.js" */
/** @import { Plan, Sizes } from "./plans.js" */

/** @typedef {Kernel & {group: GPUBindGroup, allowance: number}} Call The most work to submit at once. */

/** Windows resets a GPU that spends two seconds on one submission. */
const PIECE_MILLISECONDS = 250;

export class Program {
  /** @type {Record<string, GPUBuffer>} */
  buffers = {};
  /** @type {Call[]} */
  step = [];
  /** @type {Call[]} */
  #report = [];

  /**
   * @param {Context} context
   * @param {Plan} plan
   * @param {Sizes} sizes
   */
  constructor(context, plan, sizes) {
    this.context = context;
    this.plan = plan;
    this.sizes = sizes;
  }

  /**
   * Allocates, compiles and runs the plan's setup.
   * @param {Record<string, GPUBuffer>} inputs These stay their owner's.
   * @param {{wgsl: string, values: number[]}} [objective]
   */
  async prepare(inputs, objective) {
    const { context, plan, sizes } = this;
    await context.checked(() => {
      for (const [name, words] of Object.entries(plan.buffers)) {
        this.buffers[name] = context.allocate(4 * evaluate(words, sizes));
      }
    });
    try {
      const phases = await compilePlan(context, plan, sizes, objective?.wgsl);
      const buffers = { ...inputs, ...this.buffers };
      await context.submit((encoder) => {
        const [setup, step, report] = phases.map((kernels) =>
          kernels.map((kernel) => this.#bind(kernel, buffers)),
        );
        [this.step, this.#report] = [step, report];
        this.steer(objective?.values ?? []);
        encode(encoder.beginComputePass(), setup, 1);
      });
      return this;
    } catch (error) {
      this.destroy();
      throw error;
    }
  }

  /** The share of a safe submission that one step may take, as far as is known. */
  get load() {
    return this.step.reduce((sum, { work, allowance }) => sum + work / allowance, 0);
  }

  /** @param {number[]} values The objective's numbers, for every step that is submitted from now on. */
  steer(values) {
    this.context.write(this.buffers.parameters, Float32Array.from(values));
  }

  /**
   * @param {GPUCommandEncoder} encoder
   * @param {number} steps
   * @param {GPUComputePassTimestampWrites} [timestampWrites]
   */
  advance(encoder, steps, timestampWrites) {
    encode(encoder.beginComputePass({ timestampWrites }), this.step, steps);
  }

  /**
   * Takes one step, in as many submissions as its load needs.
   * @param {AbortSignal} [signal]
   */
  async advanceSafely(signal) {
    if (this.load <= 1) {
      await this.context.submit((encoder) => this.advance(encoder, 1));
      return;
    }
    for (const call of this.step) {
      const axis = call.counts.indexOf(Math.max(...call.counts));
      const total = call.counts[axis];
      for (let first = 0; first < total; ) {
        signal?.throwIfAborted();
        const fitting = call.canSplit ? Math.floor((total * call.allowance) / call.work) : total;
        const count = Math.max(1, Math.min(fitting, total - first));
        await this.#submitPiece(call, axis, first, count);
        first += count;
      }
    }
  }

  /**
   * @param {GPUCommandEncoder} encoder
   * @param {(buffer: GPUBuffer) => void} copyOut
   */
  report(encoder, copyOut) {
    encode(encoder.beginComputePass(), this.#report, 1);
    for (const name of this.plan.readout) copyOut(this.buffers[name]);
  }

  /**
   * Carries on from where the same run, in another shape, has got to. A buffer whose size depends
   * on the shape holds nothing that a step leaves for the next.
   * @param {Program} other
   */
  takeOver(other) {
    return this.context.submit((encoder) => {
      for (const [name, buffer] of Object.entries(this.buffers)) {
        const source = other.buffers[name];
        if (source.size === buffer.size) {
          encoder.copyBufferToBuffer(source, 0, buffer, 0, buffer.size);
        }
      }
    });
  }

  destroy() {
    this.context.release(...Object.values(this.buffers));
  }

  /**
   * @param {Kernel} kernel
   * @param {Record<string, GPUBuffer>} buffers
   * @returns {Call}
   */
  #bind(kernel, buffers) {
    const group = this.context.device.createBindGroup({
      layout: kernel.pipeline.getBindGroupLayout(0),
      entries: kernel.bindings.map(([binding, , name]) => ({
        binding,
        resource: { buffer: buffers[name] },
      })),
    });
    return { ...kernel, group, allowance: this.context.firstAllowance };
  }

  /**
   * Runs `count` of a call's workgroups along one axis, and learns how much this GPU can be given.
   * @param {Call} call
   * @param {number} axis
   * @param {number} first
   * @param {number} count
   */
  async #submitPiece(call, axis, first, count) {
    const { context, buffers } = this;
    const counts = call.counts.with(axis, count);
    const began = performance.now();
    context.write(buffers.first_group, new Uint32Array(3).with(axis, first));
    const submitted = context.submit((encoder) =>
      encode(encoder.beginComputePass(), [{ ...call, counts }], 1),
    );
    context.write(buffers.first_group, new Uint32Array(3));
    await submitted;
    const work = (call.work * count) / call.counts[axis];
    // A small piece would time the wait, and not the GPU.
    if (work < context.firstAllowance / 16) return;
    await context.idle();
    const allowance = (work * PIECE_MILLISECONDS) / Math.max(performance.now() - began, 1);
    call.allowance = Math.max(allowance, context.firstAllowance / 4);
  }
}

/**
 * @param {GPUComputePassEncoder} pass
 * @param {Call[]} calls
 * @param {number} times
 */
function encode(pass, calls, times) {
  for (let time = 0; time < times; time++) {
    for (const { pipeline, group, counts } of calls) {
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, group);
      pass.dispatchWorkgroups(counts[0], counts[1], counts[2]);
    }
  }
  pass.end();
}
