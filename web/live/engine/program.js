// A plan with its sizes filled in: buffers allocated, kernels compiled, dispatches ready to encode.

import { GpuRefusal, TOO_LARGE } from "./context.js";
import { evaluate } from "./plans.js";
import { specialise } from "./specialise.js";

/** @import { Context } from "./context.js" */
/** @import { Dispatch, Plan, Sizes, Stage } from "./plans.js" */

/** @typedef {{pipeline: GPUComputePipeline, group: GPUBindGroup, counts: number[]}} Call */

export class Program {
  /** @type {Record<string, GPUBuffer>} */
  buffers = {};
  /** @type {Call[]} */
  step = [];
  /** @type {Call[]} */
  #report = [];
  /** @type {GPUBuffer[]} Those still on their way back. */
  #copies = [];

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
   * @param {string} [objective] WGSL that defines G, dG and ddG.
   */
  async prepare(inputs, objective = "") {
    const { context, plan, sizes } = this;
    const sources = { ...context.bundle.kernels, objective };
    await context.checked(() => {
      for (const [name, words] of Object.entries(plan.buffers)) {
        this.buffers[name] = context.allocate(4 * evaluate(words, sizes));
      }
    });
    try {
      const buffers = { ...inputs, ...this.buffers };
      const [setup, step, report] = await Promise.all(
        [plan.setup, plan.step, plan.report].map((stages) =>
          this.#compile(stages, sources, buffers),
        ),
      );
      [this.step, this.#report] = [step, report];
      await context.submit((encoder) => encode(encoder.beginComputePass(), setup, 1));
      return this;
    } catch (error) {
      this.destroy();
      throw error;
    }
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
   * @param {GPUCommandEncoder} encoder
   * @param {(buffer: GPUBuffer) => GPUBuffer} copyOut
   */
  report(encoder, copyOut) {
    encode(encoder.beginComputePass(), this.#report, 1);
    this.#copies = this.#copies.filter((copy) => this.context.buffers.has(copy));
    for (const name of this.plan.readout) this.#copies.push(copyOut(this.buffers[name]));
  }

  destroy() {
    this.context.release(...Object.values(this.buffers), ...this.#copies);
  }

  /**
   * @param {Stage[]} stages
   * @param {Record<string, string>} sources
   * @param {Record<string, GPUBuffer>} buffers
   * @returns {Promise<Call[]>}
   */
  async #compile(stages, sources, buffers) {
    const calls = stages.map(async (stage) => {
      if ("kernels" in stage) return this.#compileDispatch(stage, sources, buffers);
      const times = evaluate(stage.times, this.sizes);
      const once = times ? await this.#compile(stage.stages, sources, buffers) : [];
      return Array.from({ length: times }, () => once).flat();
    });
    return (await Promise.all(calls)).flat();
  }

  /**
   * @param {Dispatch} dispatch
   * @param {Record<string, string>} sources
   * @param {Record<string, GPUBuffer>} buffers
   * @returns {Promise<Call>}
   */
  async #compileDispatch({ kernels, constants, bindings, groups, unroll }, sources, buffers) {
    const { context, sizes } = this;
    const counts = groups.map((count) => evaluate(count, sizes));
    if (Math.max(...counts) > context.device.limits.maxComputeWorkgroupsPerDimension) {
      throw new GpuRefusal(`This needs more workgroups than this GPU allows. ${TOO_LARGE}`);
    }
    const source = kernels.map((name) => sources[name]).join("\n");
    const size = (/** @type {string} */ name) => evaluate(constants[name], sizes);
    const code = specialise(source, size, evaluate(unroll, sizes));
    const visibility = GPUShaderStage.COMPUTE;
    const pipeline = await context.pipeline(
      code,
      bindings.map(([binding, type]) => ({ binding, visibility, buffer: { type } })),
    );
    const group = context.device.createBindGroup({
      layout: pipeline.getBindGroupLayout(0),
      entries: bindings.map(([binding, , name]) => ({
        binding,
        resource: { buffer: buffers[name] },
      })),
    });
    return { pipeline, group, counts };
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
