// From a data set's name to the data that a method assumes.

import { fetchComponents, fetchImages } from "../data/bundles.js";
import { Moments } from "../maths/components.js";
import { drawPatches, patchGrid } from "../maths/patches.js";
import { spaceOf } from "../maths/space.js";
import { whitenSpectrum } from "../maths/spectral.js";
import { OWN_PICTURES } from "../settings/table.js";
import { CpuSamples, project } from "./cpu.js";

/** @typedef {import("../engine/index.js").Gpu} Gpu */
/** @typedef {import("../engine/index.js").Samples} Samples */
/** @typedef {import("../maths/patches.js").ImageSet} ImageSet */
/** @typedef {import("../settings/table.js").Settings} Settings */

/**
 * Names a stage to the visitor. What it returns is awaited often, with the share that is done.
 * @typedef {(stage: string) => (done: number) => Promise<void>} Stage
 */

/**
 * @typedef {object} Prepared
 * @property {Parameters<Gpu["start"]>[0]["data"] | CpuSamples} data What the method's steps read.
 * @property {Samples | CpuSamples} samples Rows in the method's space, for measuring its units.
 * @property {import("../maths/space.js").Space | null} space Null where the method works in pixels.
 */

const PATCHES_AT_ONCE = 256;
const PATCHES_FOR_MEASURES = 20_000;

/**
 * The last value of one stage, so that consecutive runs share what they can.
 * @template Value
 */
class Last {
  /** @type {{key: unknown[], value: Value} | null} */
  #kept = null;
  #release;

  /** @param {(value: Value) => void} [release] */
  constructor(release) {
    this.#release = release;
  }

  /**
   * @param {unknown[]} key
   * @param {() => Promise<Value>} make
   */
  async reuse(key, make) {
    const kept = this.#kept;
    if (kept && key.every((part, i) => part === kept.key[i])) return kept.value;
    this.#kept = null;
    if (kept) this.#release?.(kept.value);
    this.#kept = { key, value: await make() };
    return this.#kept.value;
  }
}

export class Preparer {
  /** @type {ImageSet | null} */
  ownPictures = null;
  #table;
  #page;
  /** @type {Map<string, Promise<ImageSet>>} */
  #fetched = new Map();
  /** @type {Last<import("../maths/components.js").PrincipalComponents>} */
  #components = new Last();
  /** @type {Last<ImageSet>} */
  #filtered = new Last();
  /** @type {Last<Prepared>} */
  #prepared = new Last(({ data }) => data.destroy());

  /**
   * @param {import("../settings/table.js").Table} table
   * @param {string} page
   */
  constructor(table, page) {
    this.#table = table;
    this.#page = page;
  }

  /**
   * Fetches a data set once, however often it is asked for.
   * @param {string} name
   */
  images(name) {
    if (name === OWN_PICTURES) return Promise.resolve(/** @type {ImageSet} */ (this.ownPictures));
    const images = this.#fetched.get(name) ?? fetchImages(this.#dataSet(name), this.#page);
    this.#fetched.set(name, images);
    images.catch(() => this.#fetched.delete(name));
    return images;
  }

  /**
   * One call at a time. What it returns lasts until the next.
   * @param {Settings} settings
   * @param {Gpu | null} gpu
   * @param {Stage} stage
   */
  async prepare(settings, gpu, stage) {
    await stage("Loading the images")(0);
    const original = await this.images(settings.images);
    const worksInPixels = !("dims" in settings.knobs);
    // As on the command line: a camera's blur and noise would otherwise cost Gabors.
    const needsFilter = worksInPixels || settings.images === OWN_PICTURES;
    const images = needsFilter ? await this.#spectrallyWhitened(original, stage) : original;
    const { patches, seed, dims, floor, whiten } = settings.knobs;
    return this.#prepared.reuse([gpu, images, patches, seed, dims, floor, whiten], () =>
      gpu && worksInPixels
        ? this.#inPixels(images, seed, gpu, stage)
        : this.#inComponents(images, settings, gpu, stage),
    );
  }

  /**
   * @param {ImageSet} images
   * @param {Settings} settings
   * @param {Gpu | null} gpu
   * @param {Stage} stage
   * @returns {Promise<Prepared>}
   */
  async #inComponents(images, { images: name, knobs }, gpu, stage) {
    const features = this.#table.patchSize ** 2;
    const patches = await this.#sample(images, knobs.patches, knobs.seed, stage);
    const components = await this.#components.reuse(
      [images, knobs.patches, knobs.seed],
      async () => {
        const shipped =
          name !== OWN_PICTURES &&
          (await fetchComponents(this.#dataSet(name), this.#page, knobs, features));
        return (
          shipped ||
          principalComponents(patches, features, stage("Finding the principal components"))
        );
      },
    );
    const space = spaceOf(components, knobs);
    const breathe = stage("Projecting the patches");
    await breathe(0);
    const z = await (gpu
      ? gpu.project(patches, space.mean, space.whitening)
      : project(patches, space, breathe));
    return { data: z, samples: z, space };
  }

  /**
   * @param {ImageSet} images
   * @param {Stage} stage
   */
  async #spectrallyWhitened(images, stage) {
    if (images.spectrallyWhitened) return images;
    return this.#filtered.reuse([images], () =>
      whitenSpectrum(images, stage("Whitening the images")),
    );
  }

  /**
   * Sparse coding cuts fresh patches at every step, from spectrally whitened images.
   * @param {ImageSet} images
   * @param {number} seed
   * @param {Gpu} gpu
   * @param {Stage} stage
   * @returns {Promise<Prepared>}
   */
  async #inPixels(images, seed, gpu, stage) {
    const size = this.#table.patchSize;
    const patches = await this.#sample(images, PATCHES_FOR_MEASURES, seed, stage);
    const { pixels, ends, corners, widths, columns } = patchGrid(images, size);
    const grid = Uint32Array.from(
      [...ends].flatMap((end, i) => [end, corners[i], widths[i], columns[i]]),
    );
    const data = await gpu.images(/** @type {Float32Array} */ (pixels), grid, size);
    return { data, samples: new CpuSamples(patches, size ** 2), space: null };
  }

  /**
   * @param {ImageSet} images
   * @param {number} count
   * @param {number} seed
   * @param {Stage} stage
   */
  async #sample(images, count, seed, stage) {
    const breathe = stage("Cutting patches");
    const grid = patchGrid(images, this.#table.patchSize);
    const patches = new Float32Array(count * grid.size ** 2);
    for (let start = 0; start < count; start += PATCHES_AT_ONCE) {
      const stop = Math.min(start + PATCHES_AT_ONCE, count);
      patches.set(drawPatches(grid, seed, start, stop), start * grid.size ** 2);
      await breathe(stop / count);
    }
    return patches;
  }

  /** @param {string} name */
  #dataSet(name) {
    return this.#table.dataSets.filter((dataSet) => dataSet.name === name)[0];
  }
}

/**
 * @param {Float32Array} patches
 * @param {number} features
 * @param {(done: number) => Promise<void>} breathe
 */
async function principalComponents(patches, features, breathe) {
  const moments = new Moments(features);
  for (let start = 0; start < patches.length; start += PATCHES_AT_ONCE * features) {
    moments.add(patches.subarray(start, start + PATCHES_AT_ONCE * features));
    await breathe(start / patches.length);
  }
  return moments.principalComponents();
}
