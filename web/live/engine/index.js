// Runs the plans of wgsl/plans on WebGPU. It touches no DOM, so it works in a worker.

import { sideOf, valuesIn } from "../../shared/shape.js";
import { compilePlan } from "./compile.js";
import { Context, GpuRefusal } from "./context.js";
import { Data, Samples, uploadAll } from "./data.js";
import { pad } from "./padding.js";
import { compilePatches, covarianceOf, project } from "./patches.js";
import { Run } from "./run.js";
import { Shapes } from "./shapes.js";

export { Data, GpuRefusal, Run, Samples };

/** @typedef {import("./plans.js").Bundle} Bundle */
/** @typedef {import("./patches.js").Breathe} Breathe */
/** @typedef {import("./snapshot.js").Snapshot} Snapshot */
/** @typedef {import("../maths/patches.js").Sample} Sample */

/**
 * @typedef {object} Request
 * @property {string} method
 * @property {string} objective WGSL that defines G, dG and ddG.
 * @property {Record<string, unknown>} settings By the names of the batch method's knobs.
 */

// A device has only the least that WebGPU guarantees, unless it asks for more.
const WANTED_LIMITS = /** @type {const} */ ([
  "maxBufferSize",
  "maxStorageBufferBindingSize",
  "maxComputeInvocationsPerWorkgroup",
  "maxComputeWorkgroupSizeX",
  "maxComputeWorkgroupStorageSize",
]);

/**
 * @param {Bundle} bundle
 * @returns {Promise<Gpu | null>} Null where the browser offers no GPU.
 */
export async function openGpu(bundle) {
  const adapter = await navigator.gpu?.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) return null;
  const device = await adapter.requestDevice({
    requiredFeatures: adapter.features.has("timestamp-query") ? ["timestamp-query"] : [],
    requiredLimits: Object.fromEntries(WANTED_LIMITS.map((name) => [name, adapter.limits[name]])),
  });
  return new Gpu(device, adapter.info, bundle);
}

export class Gpu {
  #context;

  /**
   * @param {GPUDevice} device
   * @param {GPUAdapterInfo} info
   * @param {Bundle} bundle
   */
  constructor(device, { description, vendor, architecture, isFallbackAdapter }, bundle) {
    this.device = device;
    /** Empty in Firefox, which keeps it to itself. */
    this.name = description || `${vendor} ${architecture}`.trim();
    this.isSoftware = isFallbackAdapter || /swiftshader|llvmpipe/i.test(this.name);
    this.#context = new Context(device, bundle, this.isSoftware);
    /** Resolves to a message when the device is lost or destroyed. */
    this.lost = this.#context.lost;
  }

  get bufferCount() {
    return this.#context.buffers.size;
  }

  /**
   * @param {import("./patches.js").Layout} layout
   * @param {number} dims
   * @param {boolean} needsCovariance
   */
  async compilePatches(layout, dims, needsCovariance) {
    await compilePatches(this.#context, layout, dims, needsCovariance);
  }

  /**
   * @param {Sample} sample
   * @param {Breathe} breathe
   */
  covarianceOf(sample, breathe) {
    return covarianceOf(this.#context, sample, breathe);
  }

  /**
   * @param {Sample} sample
   * @param {Parameters<typeof project>[2]} space
   * @param {Breathe} breathe
   */
  project(sample, space, breathe) {
    return project(this.#context, sample, space, breathe);
  }

  /**
   * @param {Float32Array} rows
   * @param {number} dims
   */
  async samples(rows, dims) {
    const buffers = await uploadAll(this.#context, { samples: pad(this.#context, rows, dims) });
    return new Samples(this.#context, buffers, { N: rows.length / dims, M: dims });
  }

  /**
   * Images for sparse coding to cut its patches from.
   * @param {Float32Array} pixels All the images, end to end.
   * @param {Uint32Array} grid Four words for each image, as draw_patches.wgsl describes.
   * @param {import("../maths/patches.js").PatchShape} shape
   */
  async images(pixels, grid, shape) {
    const buffers = await uploadAll(this.#context, { pixels, grid });
    const sizes = { N: grid.length / 4, M: valuesIn(shape) };
    return new Data(this.#context, buffers, {
      ...sizes,
      SIDE: sideOf(shape),
    });
  }

  /**
   * Compiles ahead of need, so that `start` finds its kernels ready.
   * @param {Request} request
   * @param {{N: number, M: number, K: number}} sizes
   */
  async compile(request, sizes) {
    const plan = this.#context.bundle.methods[request.method];
    const { favourite } = this.#shapesFor(request, sizes);
    await compilePlan(this.#context, plan, favourite, request.objective);
  }

  /**
   * @param {Request} request
   * @param {object} options
   * @param {Data} options.data
   * @param {Float32Array} options.starts K × M
   * @param {number[]} [options.values] What the objective reads by `parameter(i)`.
   * @param {boolean} [options.hasCheckpoints]
   * @param {AbortSignal} [options.signal] Gives up a start that takes long.
   */
  async start(request, { data, starts, values = [], hasCheckpoints = true, signal }) {
    const context = this.#context;
    const shapes = this.#shapesFor(request, { ...data.sizes, K: starts.length / data.dims });
    const own = await uploadAll(context, { starts: pad(context, starts, data.dims) });
    const abort = new AbortController();
    const job = {
      inputs: { ...data.buffers, ...own },
      objective: { wgsl: request.objective, values },
      signal: AbortSignal.any([abort.signal, ...(signal ? [signal] : [])]),
    };
    try {
      return new Run(shapes, job, await shapes.begin(job), abort, hasCheckpoints);
    } catch (error) {
      context.release(own.starts);
      throw error;
    }
  }

  destroy() {
    this.#context.release(...this.#context.buffers);
    this.device.destroy();
  }

  /**
   * @param {Request} request
   * @param {Record<string, number>} sizes
   */
  #shapesFor({ method, settings }, sizes) {
    const plan = this.#context.bundle.methods[method];
    const given = { ...sizes };
    for (const name of plan.settings) {
      given[name] = Number(settings[name]);
      if (!Number.isFinite(given[name])) throw new GpuRefusal(`${name} must be a number.`);
    }
    return new Shapes(this.#context, plan, given);
  }
}
