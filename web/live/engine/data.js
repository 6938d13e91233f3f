// Data that stay on the GPU, and their projection.

import { pad, unpad } from "./padding.js";
import { fittingSizes } from "./plans.js";
import { Program } from "./program.js";

/** @import { Context } from "./context.js" */
/** @import { Plan, Sizes } from "./plans.js" */

/** What a method trains on. */
export class Data {
  /**
   * @param {Context} context
   * @param {Record<string, GPUBuffer>} buffers
   * @param {Sizes} sizes
   */
  constructor(context, buffers, sizes) {
    this.context = context;
    this.buffers = buffers;
    this.sizes = sizes;
    this.count = sizes.N;
    this.dims = sizes.M;
  }

  destroy() {
    this.context.release(...Object.values(this.buffers));
  }
}

export class Samples extends Data {
  /**
   * @param {Float32Array} units k × M, for a small k.
   * @returns {Promise<Float32Array>} k × N: each unit's product with every sample.
   */
  async projections(units) {
    const { context, count, dims } = this;
    const sizes = { ...this.sizes, K: units.length / dims };
    const arrays = { starts: pad(context, units, dims) };
    const [bytes] = await withProgram(
      context,
      { plan: context.bundle.project, sizes, arrays, buffers: this.buffers },
      (program) =>
        context.submit((encoder, copyOut) => {
          program.advance(encoder, 1);
          program.report(encoder, copyOut);
        }),
    );
    return unpad(context, new Float32Array(bytes), sizes.K, count);
  }
}

/**
 * @param {Context} context
 * @param {Record<string, Float32Array | Uint32Array | Uint8Array>} arrays
 */
export function uploadAll(context, arrays) {
  return context.checked(() =>
    Object.fromEntries(
      Object.entries(arrays).map(([name, values]) => [name, context.upload(values)]),
    ),
  );
}

/**
 * Lends `use` a program for a plan that has one shape and no objective.
 * @template T
 * @param {Context} context
 * @param {object} task
 * @param {Plan} task.plan
 * @param {Sizes} task.sizes
 * @param {Parameters<typeof uploadAll>[1]} task.arrays Inputs that last as long as the program.
 * @param {Record<string, GPUBuffer>} [task.buffers] Inputs that stay their owner's.
 * @param {(program: Program) => Promise<T>} use
 */
export async function withProgram(context, { plan, sizes, arrays, buffers }, use) {
  const [all] = fittingSizes(plan, { ...context.facts, ...sizes });
  const program = new Program(context, plan, all);
  const uploaded = await uploadAll(context, arrays);
  try {
    return await use(await program.prepare({ ...buffers, ...uploaded }));
  } finally {
    program.destroy();
    context.release(...Object.values(uploaded));
  }
}
