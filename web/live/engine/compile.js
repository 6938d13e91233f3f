// From a plan and its sizes to compiled kernels. No buffer is needed, so this can be done early.

import { GpuRefusal, TOO_LARGE } from "./context.js";
import { evaluate } from "./plans.js";
import { specialise } from "./specialise.js";

/** @import { Context } from "./context.js" */
/** @import { Dispatch, Plan, Sizes, Stage } from "./plans.js" */

/**
 * @typedef {object} Kernel
 * @property {GPUComputePipeline} pipeline
 * @property {Dispatch["bindings"]} bindings
 * @property {number[]} counts Of workgroups, along each axis.
 * @property {number} work Multiply-adds.
 * @property {boolean} canSplit Whether it can run on some of its workgroups at a time.
 */

/**
 * @param {Context} context
 * @param {Plan} plan
 * @param {Sizes} sizes
 * @param {string} [objective] WGSL that defines G, dG and ddG.
 * @returns {Promise<Kernel[][]>} Those of the setup, the step and the report, in running order.
 */
export function compilePlan(context, plan, sizes, objective = "") {
  /** @type {Record<string, string>} */
  const sources = { ...context.bundle.kernels, objective };

  /** @type {(stages: Stage[]) => Promise<Kernel[]>} */
  const compileAll = async (stages) => {
    const kernels = stages.map(async (stage) => {
      if ("kernels" in stage) return compile(stage);
      const times = evaluate(stage.times, sizes);
      return Array(times)
        .fill(times && (await compileAll(stage.stages)))
        .flat();
    });
    return (await Promise.all(kernels)).flat();
  };

  /** @type {(dispatch: Dispatch) => Promise<Kernel>} */
  const compile = async ({ kernels, constants, bindings, groups, work, unroll }) => {
    const counts = groups.map((count) => evaluate(count, sizes));
    if (Math.max(...counts) > context.device.limits.maxComputeWorkgroupsPerDimension) {
      throw new GpuRefusal(`This needs more workgroups than this GPU allows. ${TOO_LARGE}`);
    }
    const source = kernels.map((name) => sources[name]).join("\n");
    const size = (/** @type {string} */ name) => evaluate(constants[name], sizes);
    const visibility = GPUShaderStage.COMPUTE;
    const pipeline = await context.pipeline(
      specialise(source, size, evaluate(unroll, sizes)),
      bindings.map(([binding, type]) => ({ binding, visibility, buffer: { type } })),
    );
    const canSplit = kernels.includes("piece");
    return { pipeline, bindings, counts, work: evaluate(work, sizes), canSplit };
  };

  return Promise.all([plan.setup, plan.step, plan.report].map(compileAll));
}
