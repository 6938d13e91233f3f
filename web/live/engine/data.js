// Data that stay on the GPU, and their projection.

import { pad, unpad } from "./padding.js";
import { fastestProgram } from "./shapes.js";

/** @import { Context } from "./context.js" */
/** @import { Sizes } from "./plans.js" */
/** @import { Program } from "./program.js" */

// Patches stream through a buffer of about this many values, so their number has no limit.
const CHUNK_VALUES = 2 ** 22;
const UNITS_AT_ONCE = 16;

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
   * @param {Float32Array} units k × M
   * @returns {Promise<Float32Array>} k × N: each unit's product with every sample.
   */
  async projections(units) {
    const { context, count, dims } = this;
    const result = new Float32Array((units.length / dims) * count);
    for (let first = 0; first * dims < units.length; first += UNITS_AT_ONCE) {
      const some = units.subarray(first * dims, (first + UNITS_AT_ONCE) * dims);
      const [bytes] = await withProjection(this, some, (program) =>
        context.submit((encoder, copyOut) => {
          program.advance(encoder, 1);
          program.report(encoder, copyOut);
        }),
      );
      result.set(unpad(context, new Float32Array(bytes), some.length / dims, count), first * count);
    }
    return result;
  }
}

/**
 * @param {Context} context
 * @param {Float32Array} patches
 * @param {ArrayLike<number>} mean
 * @param {Float32Array} filters
 */
export async function project(context, patches, mean, filters) {
  const pixels = mean.length;
  const count = patches.length / pixels;
  const rows = context.padded(count / Math.ceil(patches.length / CHUNK_VALUES));
  const [z, chunk] = await context.checked(() => [
    emptySamples(context, count, filters.length / pixels),
    emptySamples(context, rows, pixels),
  ]);
  try {
    await withProjection(chunk, filters, (program) => stream(patches, mean, chunk, program, z));
    return z;
  } catch (error) {
    z.destroy();
    throw error;
  } finally {
    chunk.destroy();
  }
}

/**
 * @param {Context} context
 * @param {Record<string, Float32Array | Uint32Array>} arrays
 */
export function uploadAll(context, arrays) {
  return context.checked(() =>
    Object.fromEntries(
      Object.entries(arrays).map(([name, values]) => [name, context.upload(values)]),
    ),
  );
}

/**
 * @param {Context} context
 * @param {number} N
 * @param {number} M
 */
function emptySamples(context, N, M) {
  const samples = context.allocate(4 * context.padded(N) * context.padded(M));
  return new Samples(context, { samples }, { N, M });
}

/**
 * Centres the patches, and passes them through `chunk` and the program into z.
 * @param {Float32Array} patches
 * @param {ArrayLike<number>} mean
 * @param {Samples} chunk
 * @param {Program} program
 * @param {Samples} z
 */
async function stream(patches, mean, chunk, program, z) {
  const { context, dims: pixels } = chunk;
  const centre = Float32Array.from(mean);
  const stride = context.padded(pixels);
  const values = new Float32Array(chunk.count * stride);
  const rowBytes = 4 * context.padded(z.dims);
  let previous = Promise.resolve(undefined);
  for (let first = 0; first < z.count; first += chunk.count) {
    const rows = Math.min(chunk.count, z.count - first);
    for (let row = 0, at = first * pixels; row < rows; row++) {
      for (let i = 0; i < pixels; i++) values[row * stride + i] = patches[at++] - centre[i];
    }
    await context.submit((encoder) => {
      const { projections } = program.buffers;
      const { samples } = z.buffers;
      context.write(chunk.buffers.samples, values);
      program.advance(encoder, 1);
      encoder.copyBufferToBuffer(projections, 0, samples, first * rowBytes, rows * rowBytes);
    });
    // Uploads wait in memory until the GPU reaches them, so at most two are left waiting.
    await previous;
    previous = context.device.queue.onSubmittedWorkDone().catch(() => undefined);
  }
}

/**
 * Lends `use` a program that projects the samples on the units.
 * @template T
 * @param {Samples} samples
 * @param {Float32Array} units
 * @param {(program: Program) => Promise<T>} use
 */
async function withProjection(samples, units, use) {
  const program = await prepareFrom(samples, units, samples.context.bundle.project, {});
  try {
    return await use(program);
  } finally {
    program.destroy();
  }
}

/**
 * A plan, prepared on this data from these starts, which only its program keeps.
 * @param {Data} data
 * @param {Float32Array} starts K × M
 * @param {import("./plans.js").Plan} plan
 * @param {Sizes} settings
 * @param {string} [objective]
 */
export async function prepareFrom(data, starts, plan, settings, objective) {
  const { context, dims } = data;
  const own = await uploadAll(context, { starts: pad(context, starts, dims) });
  try {
    const given = { ...settings, ...data.sizes, K: starts.length / dims };
    const inputs = { ...data.buffers, ...own };
    const program = await fastestProgram(context, plan, given, inputs, objective);
    Object.assign(program.buffers, own);
    return program;
  } catch (error) {
    context.release(own.starts);
    throw error;
  }
}
