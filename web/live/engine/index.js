// Runs the plans of wgsl/plans on WebGPU. It touches no DOM, so it works in a worker.

import { Context, GpuRefusal } from "./context.js";
import { Data, prepareFrom, project, Samples, uploadAll } from "./data.js";
import { Run } from "./run.js";

export { Data, GpuRefusal, Run, Samples };

/** @typedef {import("./plans.js").Bundle} Bundle */
/** @typedef {import("./run.js").Snapshot} Snapshot */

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
    this.name = description || `${vendor} ${architecture}`.trim() || "WebGPU";
    this.isSoftware = isFallbackAdapter || /swiftshader|llvmpipe/i.test(this.name);
    this.#context = new Context(device, bundle, this.isSoftware);
    /** Resolves to a message when the device is lost or destroyed. */
    this.lost = this.#context.lost;
  }

  get bufferCount() {
    return this.#context.buffers.size;
  }

  /**
   * The samples z = filters · (patch − mean).
   * @param {Float32Array} patches N × pixels
   * @param {ArrayLike<number>} mean
   * @param {Float32Array} filters M × pixels
   */
  project(patches, mean, filters) {
    return project(this.#context, patches, mean, filters);
  }

  /**
   * Images for sparse coding to cut its patches from.
   * @param {Float32Array} pixels All the images, end to end.
   * @param {Uint32Array} grid Four words for each image, as draw_patches.wgsl describes.
   * @param {number} side Of a patch.
   */
  async images(pixels, grid, side) {
    const buffers = await uploadAll(this.#context, { pixels, grid });
    return new Data(this.#context, buffers, { N: grid.length / 4, M: side * side, SIDE: side });
  }

  /**
   * @param {object} request
   * @param {string} request.method
   * @param {string} request.objective WGSL that defines G, dG and ddG.
   * @param {Data} request.data
   * @param {Float32Array} request.starts K × M
   * @param {Record<string, unknown>} request.settings By the names of the batch method's knobs.
   */
  async start({ method, objective, data, starts, settings }) {
    const plan = this.#context.bundle.methods[method];
    /** @type {Record<string, number>} */
    const given = {};
    for (const name of plan.settings) {
      given[name] = Number(settings[name]);
      if (!Number.isFinite(given[name])) throw new GpuRefusal(`${name} must be a number.`);
    }
    return new Run(await prepareFrom(data, starts, plan, given, objective));
  }

  destroy() {
    this.#context.release(...this.#context.buffers);
    this.device.destroy();
  }
}
