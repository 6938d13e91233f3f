// Data that stay on the GPU, and the passes that prepare them.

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
      const sizes = { ...this.sizes, K: some.length / dims };
      const inputs = { starts: pad(context, some, dims) };
      const bytes = await withTool(context, "project", sizes, inputs, this.buffers, (program) =>
        read(program, 1),
      );
      result.set(unpad(context, bytes, sizes.K, count), first * count);
    }
    return result;
  }
}

/**
 * @param {Context} context
 * @param {Float32Array} patches
 * @param {number} pixels
 */
export async function covariance(context, patches, pixels) {
  const count = patches.length / pixels;
  const mean = new Float64Array(pixels);
  for (let at = 0; at < patches.length; at += pixels) {
    for (let i = 0; i < pixels; i++) mean[i] += patches[at + i];
  }
  for (let i = 0; i < pixels; i++) mean[i] /= count;

  const chunks = new Chunks(context, patches, mean);
  const sizes = { N: chunks.rows, M: pixels, share: 1 / count };
  const inputs = { samples: chunks.values };
  const sums = await withTool(context, "covariance", sizes, inputs, {}, async (program, given) => {
    await chunks.stream(given.samples, (encoder) => program.advance(encoder, 1));
    return read(program, 0);
  });
  return { mean, covariance: Float64Array.from(unpad(context, sums, pixels, pixels)) };
}

/**
 * @param {Context} context
 * @param {Float32Array} patches
 * @param {ArrayLike<number>} mean
 * @param {Float32Array} filters
 */
export async function project(context, patches, mean, filters) {
  const pixels = mean.length;
  const [N, M] = [patches.length / pixels, filters.length / pixels];
  const rowBytes = 4 * context.padded(M);
  const samples = await context.checked(() => context.allocate(context.padded(N) * rowBytes));
  const chunks = new Chunks(context, patches, mean);
  const sizes = { N: chunks.rows, M: pixels, K: M };
  const inputs = { samples: chunks.values, starts: pad(context, filters, pixels) };
  try {
    await withTool(context, "project", sizes, inputs, {}, (program, given) =>
      chunks.stream(given.samples, (encoder, first, rows) => {
        const { projections } = program.buffers;
        program.advance(encoder, 1);
        encoder.copyBufferToBuffer(projections, 0, samples, first * rowBytes, rows * rowBytes);
      }),
    );
  } catch (error) {
    context.release(samples);
    throw error;
  }
  return new Samples(context, { samples }, { N, M });
}

/** Centred patches, a padded bufferful at a time. */
class Chunks {
  /**
   * @param {Context} context
   * @param {Float32Array} patches
   * @param {ArrayLike<number>} mean
   */
  constructor(context, patches, mean) {
    this.context = context;
    this.patches = patches;
    this.mean = Float32Array.from(mean);
    this.count = patches.length / mean.length;
    this.stride = context.padded(mean.length);
    this.rows = context.padded(this.count / Math.ceil(patches.length / CHUNK_VALUES));
    this.values = new Float32Array(this.rows * this.stride);
  }

  /**
   * @param {GPUBuffer} buffer
   * @param {(encoder: GPUCommandEncoder, first: number, rows: number) => void} use
   */
  async stream(buffer, use) {
    const { context, patches, mean, stride, values } = this;
    let previous = Promise.resolve(undefined);
    for (let first = 0; first < this.count; first += this.rows) {
      const rows = Math.min(this.rows, this.count - first);
      values.fill(0, rows * stride);
      for (let row = 0, at = first * mean.length; row < rows; row++) {
        for (let i = 0; i < mean.length; i++) values[row * stride + i] = patches[at++] - mean[i];
      }
      await context.submit((encoder) => {
        context.write(buffer, values);
        use(encoder, first, rows);
      });
      // Uploads wait in memory until the GPU reaches them, so at most two are left waiting.
      await previous;
      previous = context.device.queue.onSubmittedWorkDone().catch(() => undefined);
    }
  }
}

/**
 * Lends `use` one of the bundle's tools, with its inputs uploaded, and frees both afterwards.
 * @template T
 * @param {Context} context
 * @param {"covariance" | "project"} name
 * @param {Sizes} sizes
 * @param {Record<string, Float32Array>} inputs
 * @param {Record<string, GPUBuffer>} resident
 * @param {(program: Program, uploaded: Record<string, GPUBuffer>) => Promise<T>} use
 */
async function withTool(context, name, sizes, inputs, resident, use) {
  const uploaded = await uploadAll(context, inputs);
  let program;
  try {
    const plan = context.bundle.tools[name];
    program = await fastestProgram(context, plan, sizes, { ...resident, ...uploaded });
    return await use(program, uploaded);
  } finally {
    program?.destroy();
    context.release(...Object.values(uploaded));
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
 * A tool's result, after so many more steps.
 * @param {Program} program
 * @param {number} steps
 */
async function read(program, steps) {
  const [bytes] = await program.context.submit((encoder, copyOut) => {
    program.advance(encoder, steps);
    program.report(encoder, copyOut);
  });
  return new Float32Array(bytes);
}
