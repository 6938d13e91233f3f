import { fitGabor } from "../../shared/gabor.js";
import { rowsOf } from "../../shared/vectors.js";
import { readPictures } from "../data/pictures.js";
import { objectiveFunctions } from "../editor/functions.js";
import { openGpu } from "../engine/index.js";
import { randomDirections } from "../maths/random.js";
import { distributionOf } from "../maths/statistics.js";
import { CpuSamples, pursue } from "./cpu.js";
import { Pacer } from "./pacing.js";
import { Preparer } from "./preparation.js";

/** @typedef {import("../editor/functions.js").Objective} Objective */
/** @typedef {import("../engine/index.js").Gpu} Gpu */
/** @typedef {import("../settings/table.js").Settings} Settings */
/** @typedef {{name: string, isSoftware: boolean} | null} Adapter Null where there is no WebGPU. */
/** @typedef {import("../engine/index.js").Snapshot} Snapshot */
/** @typedef {Snapshot & {seconds: number}} Frame */
/** @typedef {import("../maths/statistics.js").Distribution & {gabor: ReturnType<typeof fitGabor>}} Measures */

/**
 * @typedef {{kind: "stage", stage: string, done: number}
 *   | {kind: "prepared", space: import("../maths/space.js").Space | null, adapter: Adapter}
 *   | {kind: "frame", frame: Frame}
 *   | {kind: "ended", failure?: string}} Report
 */

const REPORT_MILLISECONDS = 100;

/** Holds the device and the data, and makes one run at a time. */
export class Trainer {
  #table;
  #kernels;
  #preparer;
  /** @type {Promise<Gpu | null> | null} */
  #gpu = null;
  #pacer = new Pacer();
  #lastRun = Promise.resolve();
  /** @type {{samples: import("./preparation.js").Prepared["samples"], G: (u: number) => number} | null} */
  #measuring = null;

  /**
   * @param {import("../settings/table.js").Table} table
   * @param {Parameters<typeof openGpu>[0]} kernels
   * @param {string} page The page's address.
   */
  constructor(table, kernels, page) {
    this.#table = table;
    this.#kernels = kernels;
    this.#preparer = new Preparer(table, page);
  }

  /** @returns {Promise<Adapter>} */
  async adapter() {
    const gpu = await this.#openGpu();
    return gpu && { name: gpu.name, isSoftware: gpu.isSoftware };
  }

  /** @param {string} dataSet */
  prefetch(dataSet) {
    this.#preparer.images(dataSet);
  }

  /**
   * If none of the files is a picture, the earlier pictures stay.
   * @param {File[]} files
   */
  async usePictures(files) {
    const { images, leftOut } = await readPictures(files, this.#table);
    if (images.shapes.length) this.#preparer.ownPictures = images;
    return { count: images.shapes.length, leftOut };
  }

  /**
   * Starts a run, in place of any that is under way.
   * @param {Settings} settings
   * @param {Objective} objective
   * @param {MessagePort} port Is sent each `Report`.
   */
  start(settings, objective, port) {
    this.stop();
    const pacer = new Pacer();
    const report = (/** @type {Report} */ message) => port.postMessage(message);
    this.#pacer = pacer;
    this.#lastRun = this.#lastRun
      .then(() => this.#train(settings, objective, pacer, report))
      .then(
        () => report({ kind: "ended" }),
        (error) =>
          report({ kind: "ended", failure: pacer.signal.aborted ? undefined : error.message }),
      );
  }

  pause() {
    this.#pacer.pause();
  }

  resume() {
    this.#pacer.resume();
  }

  stop() {
    this.#pacer.stop();
  }

  /**
   * Measures units of the latest run.
   * @param {Float32Array} filters One unit in each row, in the method's space.
   * @param {Float32Array} tiles Their basis functions, in pixels.
   * @returns {Promise<Measures[]>}
   */
  async measure(filters, tiles) {
    if (!this.#measuring) throw new Error("There is no run to measure.");
    const { samples, G } = this.#measuring;
    const size = this.#table.patchSize;
    const projections = rowsOf(await samples.projections(filters), samples.count);
    return rowsOf(tiles, size ** 2).map((tile, unit) => ({
      ...distributionOf(projections[unit], G),
      gabor: fitGabor(tile, size),
    }));
  }

  #openGpu() {
    // An adapter that will not give a device is as good as none.
    this.#gpu ??= openGpu(this.#kernels)
      .catch(() => null)
      .then((gpu) => {
        gpu?.lost.then(() => {
          this.#gpu = null;
        });
        return gpu;
      });
    return this.#gpu;
  }

  /**
   * @param {Settings} settings
   * @param {Objective} objective
   * @param {Pacer} pacer
   * @param {(report: Report) => void} report
   */
  async #train(settings, objective, pacer, report) {
    this.#measuring = null;
    await pacer.breathe();
    const { method, knobs } = settings;
    const gpu = await this.#openGpu();
    if (!gpu && !method.runsOnCpu) {
      throw new Error(`${method.title} needs WebGPU. Gradient pursuit runs without it.`);
    }
    const { data, samples, space } = await this.#preparer.prepare(
      settings,
      gpu,
      stages(pacer, report),
    );
    await pacer.breathe();
    const { G, dG } = objectiveFunctions(objective);
    this.#measuring = { samples, G };
    report({ kind: "prepared", space, adapter: await this.adapter() });

    const starts = startsOf(settings, data.dims);
    if (data instanceof CpuSamples) {
      return relay(pursue(data, starts, dG, knobs, pacer), pacer, report);
    }
    const run = await /** @type {Gpu} */ (gpu).start({
      method: method.name,
      objective: objective.wgsl,
      data,
      starts,
      settings: knobs,
    });
    pacer.signal.addEventListener("abort", () => run.destroy());
    try {
      await pacer.breathe();
      await relay(run.snapshots(), pacer, report);
    } finally {
      run.destroy();
    }
  }
}

/**
 * @param {Pacer} pacer
 * @param {(report: Report) => void} report
 * @returns {import("./preparation.js").Stage}
 */
function stages(pacer, report) {
  return (stage) => {
    let reportedAt = -Infinity;
    return (done) => {
      if (performance.now() - reportedAt > REPORT_MILLISECONDS) {
        report({ kind: "stage", stage, done });
        reportedAt = performance.now();
      }
      return pacer.breathe();
    };
  };
}

/**
 * @param {Settings} settings
 * @param {number} dims
 */
function startsOf({ method, knobs }, dims) {
  if (method.startsFrom === "random") return randomDirections(knobs.seed, knobs.units, dims);
  return Float32Array.from({ length: dims * dims }, (_, i) => Number(i % (dims + 1) === 0));
}

/**
 * @param {AsyncIterable<Snapshot> | Iterable<Snapshot>} snapshots
 * @param {Pacer} pacer
 * @param {(report: Report) => void} report
 */
async function relay(snapshots, pacer, report) {
  const began = pacer.seconds;
  for await (const snapshot of snapshots) {
    report({ kind: "frame", frame: { ...snapshot, seconds: pacer.seconds - began } });
    await pacer.breathe();
  }
}
