import { transfer } from "comlink";
import { valuesIn } from "../../shared/shape.js";
import { norm, rowsOf } from "../../shared/vectors.js";
import { objectiveFunctions } from "../editor/functions.js";
import { openGpu } from "../engine/index.js";
import { randomDirections } from "../maths/random.js";
import { dataKeyOf, numbersOf, shapeOf } from "../settings/table.js";
import { CpuSamples, pursue } from "./cpu.js";
import { Pacer } from "./pacing.js";
import { Preparer } from "./preparation.js";

/** @typedef {import("../editor/functions.js").Objective} Objective */
/** @typedef {import("../engine/index.js").Gpu} Gpu */
/** @typedef {import("../settings/table.js").Settings} Settings */
/** @typedef {{name: string, isSoftware: boolean} | null} Adapter Null where there is no WebGPU. */
/** @typedef {import("../engine/index.js").Snapshot} Snapshot */

/**
 * @typedef {{kind: "stage", stage: string, done: number}
 *   | {kind: "prepared", space: import("../maths/space.js").Space | null, adapter: Adapter}
 *   | {kind: "snapshot", snapshot: Snapshot, seconds: number}
 *   | {kind: "ended", failure?: string}} Report
 */

/** @typedef {{objective: Objective, onSteer?: () => void}} Helm What a run is climbing now. */

/**
 * Data that are prepared before they are asked for. `report` is that of the run that came next.
 * @typedef {{key: string, done: Promise<unknown>, report?: (report: Report) => void}} Ahead
 */

const REPORT_MILLISECONDS = 100;
/** Opening a link prepares its patches, unless they are more than this. */
const MOST_VALUES_UNASKED = 2 ** 25;

/** Holds the device and the data, and does one job at a time. */
export class Trainer {
  #kernels;
  #autoRate;
  #preparer;
  /** @type {Promise<Gpu | null> | null} */
  #gpu = null;
  #pacer = new Pacer();
  /** @type {Promise<unknown>} */
  #lastJob = Promise.resolve();
  /** @type {Ahead | undefined} */
  #ahead;
  /** @type {Helm | undefined} */
  #helm;

  /**
   * @param {import("../settings/table.js").Table} table
   * @param {Parameters<typeof openGpu>[0]} kernels
   * @param {string} page The page's address.
   */
  constructor(table, kernels, page) {
    this.#kernels = kernels;
    this.#autoRate = table.autoRate;
    this.#preparer = new Preparer(table, page);
  }

  /**
   * Asks again if there was none: a GPU that has just been reset takes a while to come back.
   * @returns {Promise<Adapter>}
   */
  async adapter() {
    if (!(await this.#gpu)) this.#gpu = null;
    return adapterOf(await this.#openGpu());
  }

  /** @param {Settings} settings */
  prefetch(settings) {
    this.#preparer.prefetch(settings).catch(() => {});
  }

  /**
   * Does for the run that the page opens with what is cheap to do, while the visitor reads.
   * @param {Settings} settings
   */
  async expect(settings) {
    const { knobs } = settings;
    const opening = this.#openGpu();
    this.prefetch(settings);
    const isSmall = (knobs.patches ?? 0) * valuesIn(shapeOf(knobs)) <= MOST_VALUES_UNASKED;
    if ((await opening) && isSmall) this.getReady(settings);
  }

  /**
   * @param {string} name
   * @param {File[]} files
   * @param {import("../maths/patches.js").PatchShape} shape
   */
  async addPictures(name, files, shape) {
    const { images, leftOut } = await this.#preparer.addPictures(name, files, shape);
    return { count: images.shapes.length, leftOut };
  }

  /**
   * Prepares data, in place of any run that is under way, for measuring or for a run to come.
   * What goes wrong here is reported by the run that meets it again.
   * @param {Settings} settings
   */
  getReady(settings) {
    const pacer = this.#replacePacer();
    const stage = stages(pacer, (message) => this.#ahead?.report?.(message));
    const prepare = async () => this.#preparer.prepare(settings, await this.#openGpu(), stage);
    this.#ahead = { key: dataKeyOf(settings), done: this.#enqueue(pacer, prepare).catch(() => {}) };
  }

  /**
   * Compiles a run's kernels without waiting for its data.
   * @param {Settings} settings
   * @param {Objective} objective
   */
  async compile(settings, objective) {
    const { patches: N, dims: M, units: K = M } = settings.knobs;
    const gpu = await this.#openGpu();
    if (M) await gpu?.compile(requestFor(settings, objective), { N, M, K }).catch(() => {});
  }

  /**
   * Starts a run, in place of any that is under way. If its data are being prepared, that goes on.
   * @param {Settings} settings
   * @param {Objective} objective
   * @param {Float32Array | null} units To carry on from. One that is zero starts afresh.
   * @param {MessagePort} port Is sent each `Report`.
   */
  start(settings, objective, units, port) {
    const report = (/** @type {Report} */ message) => port.postMessage(message);
    const helm = { objective };
    this.#helm = helm;
    const ahead = this.#ahead;
    const isUseful = ahead?.key === dataKeyOf(settings) && !ahead.report;
    const pacer = isUseful && !this.#pacer.signal.aborted ? this.#pacer : this.#replacePacer();
    if (ahead) ahead.report = report;
    const { signal } = pacer;
    this.#enqueue(pacer, () => this.#train(settings, helm, units, pacer, report)).then(
      () => report({ kind: "ended" }),
      (error) => report({ kind: "ended", failure: signal.aborted ? undefined : error.message }),
    );
  }

  /** @param {Objective} objective The run's own, with other numbers. */
  steer(objective) {
    if (!this.#helm) return;
    this.#helm.objective = objective;
    this.#helm.onSteer?.();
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
   * Each unit's product with every sample. It rejects if the data are no longer these settings'.
   * @param {Settings} settings
   * @param {Float32Array} filters One unit in each row, in the method's space.
   */
  async projections(settings, filters) {
    await this.#ahead?.done;
    const prepared = this.#preparer.find(settings, await this.#gpu);
    if (!prepared) throw new Error("The data of this run are gone.");
    const projections = await prepared.samples.projections(filters);
    return transfer(projections, [projections.buffer]);
  }

  #replacePacer() {
    this.stop();
    this.#pacer = new Pacer();
    return this.#pacer;
  }

  /**
   * @param {Pacer} pacer
   * @param {() => Promise<unknown>} work
   */
  #enqueue(pacer, work) {
    const job = this.#lastJob.then(() => pacer.breathe()).then(work);
    this.#lastJob = job.catch(() => {});
    return job;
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
   * @param {Helm} helm
   * @param {Float32Array | null} units
   * @param {Pacer} pacer
   * @param {(report: Report) => void} report
   */
  async #train(settings, helm, units, pacer, report) {
    const { method, knobs } = settings;
    const adapter = await this.adapter();
    const gpu = await this.#openGpu();
    if (!gpu && !method.runsOnCpu) {
      throw new Error(`${method.title} needs WebGPU. Gradient pursuit runs without it.`);
    }
    if (!units) this.compile(settings, helm.objective);
    const { data, space } = await this.#preparer.prepare(settings, gpu, stages(pacer, report));
    await pacer.breathe();
    report({ kind: "prepared", space, adapter });

    const starts = startsOf(settings, data.dims, units);
    if (data instanceof CpuSamples) {
      const numbers = { ...this.#autoRate, ...numbersOf(knobs) };
      const name = numbers.rate ? "dG" : "objective_heading";
      let dG = objectiveFunctions(helm.objective)[name];
      helm.onSteer = () => (dG = objectiveFunctions(helm.objective)[name]);
      const slope = helm.objective.parameters.length ? (/** @type {number} */ u) => dG(u) : dG;
      return relay(pursue(data, starts, slope, numbers, pacer), pacer, report);
    }
    const { signal } = pacer;
    const { values } = helm.objective.steerable;
    const options = { data, starts, values, signal, hasCheckpoints: !units };
    const run = await /** @type {Gpu} */ (gpu).start(requestFor(settings, helm.objective), options);
    helm.onSteer = () => run.steer(helm.objective.steerable.values);
    helm.onSteer();
    signal.addEventListener("abort", () => run.destroy());
    try {
      await relay(run.snapshots(), pacer, report);
    } finally {
      run.destroy();
    }
  }
}

/** @param {Gpu | null} gpu */
const adapterOf = (gpu) => gpu && { name: gpu.name, isSoftware: gpu.isSoftware };

/**
 * @param {Settings} settings
 * @param {Objective} objective
 */
function requestFor({ method, knobs }, { steerable }) {
  return { method: method.name, objective: steerable.wgsl, settings: numbersOf(knobs) };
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
 * @param {Float32Array | null} units
 */
function startsOf({ method, knobs }, dims, units) {
  const begun = units ? rowsOf(units, dims).filter((unit) => norm(unit) > 0).length : 0;
  if (units && begun * dims === units.length) return units;
  const starts =
    method.startsFrom === "random"
      ? randomDirections(knobs.seed, knobs.units, dims)
      : Float32Array.from({ length: dims * dims }, (_, i) => Number(i % (dims + 1) === 0));
  if (units) starts.set(units.subarray(0, begun * dims));
  return starts;
}

/**
 * @param {AsyncIterable<Snapshot> | Iterable<Snapshot>} snapshots
 * @param {Pacer} pacer
 * @param {(report: Report) => void} report
 */
async function relay(snapshots, pacer, report) {
  const began = pacer.seconds;
  for await (const snapshot of snapshots) {
    report({ kind: "snapshot", snapshot, seconds: pacer.seconds - began });
    await pacer.breathe();
  }
}
