// Fetches the data sets that site_builder/live/data.py writes.

import { valuesIn } from "../../shared/shape.js";

/**
 * @typedef {object} DataSet
 * @property {string} name
 * @property {string} title
 * @property {{path: string, channels: number, isBytes: boolean}[]} pixels Grey, and colour if it
 *   has any. A path is from the page. What is not bytes is float32.
 * @property {[height: number, width: number, count: number][]} shapes
 * @property {number} border
 * @property {boolean} spectrallyWhitened
 * @property {Shipped[]} components
 */

/** @typedef {{path: string, patches: number, seed: number, shape: number[], axes: number}} Shipped */
/** @typedef {(done: number) => Promise<void>} Breathe */

export const GREY_ONLY = "are all grey, so there is no colour to learn. Turn colour off.";

const STALLED_MILLISECONDS = 2000;
const POLL_MILLISECONDS = 50;

/** A file on its way. It outlasts the run that asked for it, unless it has stalled. */
class Download {
  #abort = new AbortController();
  #received = 0;
  #heardAt = performance.now();
  #bytes;
  hasFailed = false;

  /**
   * @param {URL} address
   * @param {number} size
   */
  constructor(address, size) {
    this.#bytes = new Uint8Array(size);
    this.ended = this.#fetch(address)
      .catch(() => null)
      .then((buffer) => {
        this.hasFailed = !buffer;
        return buffer;
      });
  }

  /**
   * @param {Breathe} breathe Throws when the wait is to be given up.
   * @returns {Promise<ArrayBuffer | null>} Null if it did not arrive whole.
   */
  async wait(breathe) {
    for (;;) {
      const poll = new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
      const buffer = await Promise.race([this.ended, poll]);
      if (buffer !== undefined) return buffer;
      await breathe(this.#received / this.#bytes.length).catch((error) => {
        if (performance.now() - this.#heardAt > STALLED_MILLISECONDS) {
          this.hasFailed = true;
          this.#abort.abort();
        }
        throw error;
      });
    }
  }

  /** @param {URL} address */
  async #fetch(address) {
    const response = await fetch(address, { signal: this.#abort.signal });
    const write = (/** @type {Uint8Array} */ chunk) => {
      this.#bytes.set(chunk, this.#received);
      this.#received += chunk.length;
      this.#heardAt = performance.now();
    };
    await response.body?.pipeTo(new WritableStream({ write }));
    return this.#received === this.#bytes.length ? this.#bytes.buffer : null;
  }
}

/** Fetches each file once, however often it is asked for. */
export class Bundles {
  /** @type {Map<string, Download>} */
  #downloads = new Map();
  #page;

  /** @param {string} page The page's address. */
  constructor(page) {
    this.#page = page;
  }

  /**
   * @param {DataSet} dataSet
   * @param {number} channels
   * @param {Breathe} breathe
   * @returns {Promise<import("../maths/patches.js").ImageSet>}
   */
  async images(dataSet, channels, breathe) {
    const { title, border, spectrallyWhitened } = dataSet;
    const file = dataSet.pixels.find((one) => one.channels === channels);
    if (!file) throw new RangeError(`${title} ${GREY_ONLY}`);
    /** @type {[number, number][]} */
    const shapes = dataSet.shapes.flatMap(([height, width, count]) =>
      Array(count).fill([height, width]),
    );
    const values = shapes.reduce((sum, [height, width]) => sum + height * width * channels, 0);
    const buffer = await this.#file(dataSet, file.path, values * (file.isBytes ? 1 : 4), breathe);
    const pixels = file.isBytes ? new Uint8Array(buffer) : new Float32Array(buffer);
    return { name: title, pixels, channels, shapes, border, spectrallyWhitened };
  }

  /**
   * What fetches the principal components of a sample, or null if they were not shipped.
   * @param {DataSet} dataSet
   * @param {{shape: import("../maths/patches.js").PatchShape, seed: number, count: number}} sample
   * @returns {((breathe: Breathe) => Promise<import("../maths/components.js").PrincipalComponents>) | null}
   */
  components(dataSet, { shape, seed, count }) {
    const file = dataSet.components.find(
      (one) => one.patches === count && one.seed === seed && String(one.shape) === String(shape),
    );
    if (!file) return null;
    const features = valuesIn(shape);
    return async (breathe) => {
      const buffer = await this.#file(dataSet, file.path, 4 * features * (file.axes + 2), breathe);
      const rows = new Float64Array(new Float32Array(buffer));
      return {
        mean: rows.subarray(0, features),
        variances: rows.subarray(features, 2 * features),
        axes: rows.subarray(2 * features),
      };
    };
  }

  /**
   * @param {DataSet} dataSet
   * @param {string} path
   * @param {number} size
   * @param {Breathe} breathe
   */
  async #file({ title }, path, size, breathe) {
    const known = this.#downloads.get(path);
    const download =
      known && !known.hasFailed ? known : new Download(new URL(path, this.#page), size);
    this.#downloads.set(path, download);
    const buffer = await download.wait(breathe);
    if (buffer) return buffer;
    throw new Error(`A file of ${title} did not arrive whole. Check the connection and run again.`);
  }
}
