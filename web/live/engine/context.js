// A WebGPU device whose buffers are counted and whose failures become messages for the visitor.

/** @import { Bundle, Sizes } from "./plans.js" */

export class GpuRefusal extends Error {
  name = "GpuRefusal";
}

export const TOO_LARGE = "Use fewer patches, dimensions or units.";
export const SKIPPED = `This GPU skipped a part of the work, and gave no reason. ${TOO_LARGE}`;

const MOST_CACHED_PIPELINES = 256;
/** Multiply-adds to submit at once before their speed is known: 0.1 s on a slow integrated GPU. */
const FIRST_ALLOWANCE = { hardware: 2 ** 34, software: 2 ** 30 };
/** Copies share a buffer of this size, since making and mapping one takes longer than many steps. */
const PAGE_BYTES = 2 ** 18;
const ERROR_KINDS = /** @type {const} */ (["out-of-memory", "validation", "internal"]);

export class Context {
  /** @type {Set<GPUBuffer>} */
  buffers = new Set();
  /** @type {Map<string, Promise<GPUComputePipeline>>} */
  #pipelines = new Map();
  /** @type {string | undefined} */
  #loss;

  /**
   * @param {GPUDevice} device
   * @param {Bundle} bundle
   * @param {boolean} isSoftware
   */
  constructor(device, bundle, isSoftware) {
    this.device = device;
    this.bundle = bundle;
    this.firstAllowance = FIRST_ALLOWANCE[isSoftware ? "software" : "hardware"];
    /** @type {Sizes} */
    this.facts = {
      SOFTWARE: Number(isSoftware),
      MAX_THREADS: Math.min(
        device.limits.maxComputeInvocationsPerWorkgroup,
        device.limits.maxComputeWorkgroupSizeX,
      ),
      MAX_SHARED_BYTES: device.limits.maxComputeWorkgroupStorageSize,
    };
    this.lost = device.lost.then(({ message }) => {
      this.#loss = `The GPU was lost. ${message}`.trim();
      this.release(...this.buffers);
      return this.#loss;
    });
  }

  /** @param {number} size */
  padded(size) {
    return Math.ceil(size / this.bundle.padding) * this.bundle.padding;
  }

  /** @param {number} bytes */
  requireRoom(bytes) {
    const { maxBufferSize, maxStorageBufferBindingSize } = this.device.limits;
    const limit = Math.min(maxBufferSize, maxStorageBufferBindingSize);
    if (bytes > limit) {
      const [needed, allowed] = [bytes, limit].map((size) => Math.ceil(size / 2 ** 20));
      throw new GpuRefusal(
        `This needs a buffer of ${needed} MiB, but this GPU allows ${allowed} MiB. ${TOO_LARGE}`,
      );
    }
  }

  /**
   * @param {number} bytes
   * @param {GPUBufferUsageFlags} [usage]
   */
  allocate(bytes, usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC) {
    this.requireRoom(bytes);
    const buffer = this.device.createBuffer({
      size: bytes,
      usage: usage | GPUBufferUsage.COPY_DST,
    });
    this.buffers.add(buffer);
    return buffer;
  }

  /** @param {Float32Array | Uint32Array | Uint8Array} values */
  upload(values) {
    const bytes = 4 * Math.ceil(values.byteLength / 4);
    const buffer = this.allocate(bytes);
    // WebGPU writes only whole words.
    const words = bytes === values.byteLength ? values : new Uint8Array(bytes);
    if (words !== values) words.set(values);
    this.write(buffer, words);
    return buffer;
  }

  /**
   * @param {GPUBuffer} buffer
   * @param {ArrayBufferView} values
   */
  write(buffer, { buffer: bytes, byteOffset, byteLength }) {
    this.device.queue.writeBuffer(buffer, 0, bytes, byteOffset, byteLength);
  }

  /**
   * Work that is already submitted still finishes.
   * @param {GPUBuffer[]} buffers
   */
  release(...buffers) {
    for (const buffer of buffers) {
      buffer.destroy();
      this.buffers.delete(buffer);
    }
  }

  /**
   * Makes some calls at once, and rejects if the device turns any down, keeping none of their buffers.
   * @template T
   * @param {() => T | Promise<T>} calls
   * @returns {Promise<T>}
   */
  async checked(calls) {
    const before = new Set(this.buffers);
    for (const kind of ERROR_KINDS.toReversed()) this.device.pushErrorScope(kind);
    const result = (async () => calls())();
    const errors = ERROR_KINDS.map(() => this.device.popErrorScope());
    const made = [...this.buffers].filter((buffer) => !before.has(buffer));
    try {
      await Promise.allSettled([result, ...errors]);
      const [memory, ...others] = await Promise.all(errors).catch(() => []);
      const refusal = others.find(Boolean);
      if (memory) throw new GpuRefusal(`The GPU has run out of memory. ${TOO_LARGE}`);
      if (this.#loss) throw new GpuRefusal(this.#loss);
      if (refusal) throw new GpuRefusal(`The GPU refused the work: ${refusal.message}`);
      return await result;
    } catch (error) {
      this.release(...made);
      throw error;
    }
  }

  /**
   * Submits what `encode` records, at once, and reads back what it copies out.
   * @param {(encoder: GPUCommandEncoder, copyOut: (buffer: GPUBuffer, bytes?: number) => GPUBuffer) => void} encode
   * @returns {Promise<ArrayBuffer[]>}
   */
  submit(encode) {
    return this.checked(() => {
      const encoder = this.device.createCommandEncoder();
      /** @type {{buffer: GPUBuffer, ends: number[]}[]} */
      const pages = [];
      encode(encoder, (source, bytes = source.size) => {
        let page = pages.at(-1);
        if (!page || Number(page.ends.at(-1)) + bytes > page.buffer.size) {
          const buffer = this.allocate(Math.max(bytes, PAGE_BYTES), GPUBufferUsage.MAP_READ);
          page = { buffer, ends: [0] };
          pages.push(page);
        }
        const start = Number(page.ends.at(-1));
        encoder.copyBufferToBuffer(source, 0, page.buffer, start, bytes);
        page.ends.push(start + bytes);
        return page.buffer;
      });
      this.device.queue.submit([encoder.finish()]);
      const reads = pages.map(({ buffer, ends }) => this.#read(buffer, ends));
      return Promise.all(reads).then((copies) => copies.flat());
    });
  }

  /** Waits for all that has been submitted. If the device is lost, the next call says so. */
  async idle() {
    await this.device.queue.onSubmittedWorkDone().catch(() => {});
  }

  /**
   * @param {string} code
   * @param {GPUBindGroupLayoutEntry[]} entries
   */
  pipeline(code, entries) {
    if (this.#pipelines.size >= MOST_CACHED_PIPELINES) this.#pipelines.clear();
    const pipeline = this.#pipelines.get(code) ?? this.#compile(code, entries);
    this.#pipelines.set(code, pipeline);
    return pipeline;
  }

  /**
   * @param {string} code
   * @param {GPUBindGroupLayoutEntry[]} entries
   */
  #compile(code, entries) {
    const { device } = this;
    return this.checked(async () => {
      const bindGroupLayouts = [device.createBindGroupLayout({ entries })];
      try {
        return await device.createComputePipelineAsync({
          layout: device.createPipelineLayout({ bindGroupLayouts }),
          compute: { module: device.createShaderModule({ code }) },
        });
      } catch (error) {
        throw new GpuRefusal(`The GPU could not compile this run: ${error}`);
      }
    });
  }

  /**
   * @param {GPUBuffer} page
   * @param {number[]} ends Of the copies on it, after a 0.
   */
  async #read(page, ends) {
    try {
      await page.mapAsync(GPUMapMode.READ, 0, ends.at(-1));
      const bytes = page.getMappedRange(0, ends.at(-1));
      return ends.slice(1).map((end, i) => bytes.slice(ends[i], end));
    } catch {
      // A mapping can fail before the loss that caused it is announced.
      throw new GpuRefusal(this.#loss ?? "The GPU was lost.");
    } finally {
      this.release(page);
    }
  }
}
