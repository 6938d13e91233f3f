// From a data set's name to the data that a method assumes.

import { channelsOf, isColour, sideOf, valuesIn } from "../../shared/shape.js";
import { Bundles, GREY_ONLY } from "../data/bundles.js";
import { readPictures } from "../data/pictures.js";
import { principalComponents } from "../maths/components.js";
import { drawPatches, patchGrid } from "../maths/patches.js";
import { spaceOf } from "../maths/space.js";
import { whitenSpectrum } from "../maths/spectral.js";
import { dataKeyOf, shapeOf } from "../settings/table.js";
import * as cpu from "./cpu.js";

/** @typedef {import("../engine/index.js").Gpu} Gpu */
/** @typedef {import("../engine/index.js").Samples} Samples */
/** @typedef {import("../maths/patches.js").ImageSet} ImageSet */
/** @typedef {import("../maths/patches.js").PatchShape} PatchShape */
/** @typedef {import("../settings/table.js").Settings} Settings */

/**
 * Names a stage to the visitor. What it returns is awaited often, with the share that is done.
 * @typedef {(stage: string) => (done: number) => Promise<void>} Stage
 */

/**
 * @typedef {object} Prepared
 * @property {import("../engine/index.js").Data | cpu.CpuSamples} data What the method's steps read.
 * @property {Samples | cpu.CpuSamples} samples Rows in the method's space, for measuring its units.
 * @property {import("../maths/space.js").Space | null} space Null where the method works in pixels.
 */

/** 20,000 patches of 16 × 16. */
const VALUES_FOR_MEASURES = 5_120_000;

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

  /** @param {unknown[]} key */
  find(key) {
    const kept = this.#kept;
    return kept && key.every((part, i) => part === kept.key[i]) ? kept.value : null;
  }

  /**
   * @param {unknown[]} key
   * @param {() => Promise<Value>} make
   */
  async reuse(key, make) {
    const found = this.find(key);
    if (found) return found;
    if (this.#kept) this.#release?.(this.#kept.value);
    this.#kept = null;
    const value = await make();
    this.#kept = { key, value };
    return value;
  }
}

export class Preparer {
  #table;
  #bundles;
  /** @type {Map<string, File[]>} Each set of the visitor's pictures, by its name in the menu. */
  #files = new Map();
  /** @type {Last<Awaited<ReturnType<typeof readPictures>>>} */
  #pictures = new Last();
  /** @type {Last<ImageSet>} */
  #filtered = new Last();
  /** @type {Last<import("../maths/components.js").Covariance>} */
  #covariance = new Last();
  /** @type {Last<Prepared>} */
  #prepared = new Last(({ data, samples }) => {
    data.destroy();
    samples.destroy();
  });

  /**
   * @param {import("../settings/table.js").Table} table
   * @param {string} page
   */
  constructor(table, page) {
    this.#table = table;
    this.#bundles = new Bundles(page);
  }

  /**
   * @param {string} name
   * @param {File[]} files
   * @param {PatchShape} shape
   */
  addPictures(name, files, shape) {
    this.#files.set(name, files);
    return this.#read(files, shape);
  }

  /** @param {Settings} settings */
  prefetch(settings) {
    const [{ images, knobs }, carryOn] = [settings, async () => {}];
    return Promise.all([
      this.#shipped(settings)?.(carryOn),
      this.#images(images, shapeOf(knobs), carryOn),
    ]);
  }

  /**
   * @param {string} name
   * @param {PatchShape} shape
   * @param {(done: number) => Promise<void>} breathe
   */
  async #images(name, shape, breathe) {
    const dataSet = this.#dataSet(name);
    if (dataSet) return this.#bundles.images(dataSet, channelsOf(shape), breathe);
    const { images, leftOut, hasColour } = await this.#read(this.#files.get(name) ?? [], shape);
    if (!images.shapes.length) throw new RangeError(`No picture can be used: ${leftOut[0]}.`);
    if (isColour(shape) && !hasColour) throw new RangeError(`Your pictures ${GREY_ONLY}`);
    return images;
  }

  /**
   * What `prepare` last returned, if it suits these settings.
   * @param {Settings} settings
   * @param {Gpu | null} gpu
   */
  find(settings, gpu) {
    return this.#prepared.find([gpu, dataKeyOf(settings)]);
  }

  /**
   * One call at a time. What it returns lasts until the next.
   * @param {Settings} settings
   * @param {Gpu | null} gpu
   * @param {Stage} stage
   */
  prepare(settings, gpu, stage) {
    return this.#prepared.reuse([gpu, dataKeyOf(settings)], async () => {
      const { images: name, knobs } = settings;
      const [shape, { seed }] = [shapeOf(knobs), knobs];
      const worksInPixels = knobs.dims === undefined;
      const isBytes = this.#dataSet(name)?.pixels.at(isColour(shape) ? -1 : 0)?.isBytes ?? false;
      const shipped = this.#shipped(settings);
      if (!worksInPixels) {
        const layout = { shape, isBytes, count: knobs.patches };
        gpu?.compilePatches(layout, knobs.dims, !shipped).catch(() => {});
      }
      let images = await this.#images(name, shape, stage("Loading the images"));
      // As on the command line: a camera's blur and noise would otherwise cost Gabors.
      if ((worksInPixels || this.#files.has(name)) && !images.spectrallyWhitened) {
        images = await this.#filtered.reuse([name, channelsOf(shape), images.shapes.length], () =>
          whitenSpectrum(images, stage("Whitening the images")),
        );
      }
      const grid = patchGrid(images, sideOf(shape));
      if (gpu && worksInPixels) return inPixels(grid, seed, gpu);

      const sample = { grid, seed, count: knobs.patches };
      const components =
        shipped?.(stage("Loading the images")) ?? this.#components(settings, sample, gpu, stage);
      const space = spaceOf(await components, knobs);
      const z = await (gpu ?? cpu).project(sample, space, stage("Projecting the patches"));
      return { data: z, samples: z, space };
    });
  }

  /**
   * @param {Settings} settings
   * @param {import("../maths/patches.js").Sample} sample
   * @param {Gpu | null} gpu
   * @param {Stage} stage
   */
  async #components({ images, knobs }, sample, gpu, stage) {
    const { grid, seed, count } = sample;
    const covariance = await this.#covariance.reuse([images, String(grid.shape), seed, count], () =>
      (gpu ?? cpu).covarianceOf(sample, stage("Measuring the patches' covariance")),
    );
    return principalComponents(covariance, knobs.dims, stage("Finding the principal components"));
  }

  /**
   * What fetches the principal components of these settings' patches, if the site has them.
   * @param {Settings} settings
   */
  #shipped({ images, knobs }) {
    const dataSet = this.#dataSet(images);
    const sample = { shape: shapeOf(knobs), seed: knobs.seed, count: knobs.patches };
    return dataSet && this.#bundles.components(dataSet, sample);
  }

  /**
   * @param {File[]} files
   * @param {PatchShape} shape
   */
  #read(files, shape) {
    return this.#pictures.reuse([files, String(shape)], () =>
      readPictures(files, shape, this.#table.shorterSide),
    );
  }

  /** @param {string} name */
  #dataSet(name) {
    return this.#table.dataSets.find((dataSet) => dataSet.name === name);
  }
}

/**
 * Sparse coding cuts fresh patches at every step.
 * @param {import("../maths/patches.js").PatchGrid} grid
 * @param {number} seed
 * @param {Gpu} gpu
 * @returns {Promise<Prepared>}
 */
async function inPixels(grid, seed, gpu) {
  const { pixels, shape, ends, corners, widths, columns } = grid;
  const table = Uint32Array.from(
    [...ends].flatMap((end, i) => [end, corners[i], widths[i], columns[i]]),
  );
  const data = await gpu.images(/** @type {Float32Array} */ (pixels), table, shape);
  const patches = drawPatches(grid, seed, 0, Math.floor(VALUES_FOR_MEASURES / valuesIn(shape)));
  const samples = await gpu.samples(patches, data.dims).catch((error) => {
    data.destroy();
    throw error;
  });
  return { data, samples, space: null };
}
