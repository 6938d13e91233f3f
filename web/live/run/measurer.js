// Measures the units of the frame on show: first their Gabor fits, then their projections.

import { transfer } from "comlink";
import { valuesIn } from "../../shared/shape.js";
import { median } from "../../shared/vectors.js";

/** @typedef {import("./live-run.js").Frame} Frame */
/** @typedef {import("./live-run.js").LiveRun} LiveRun */
/** @typedef {import("comlink").Remote<import("./measure-worker.js").Analyst>} RemoteAnalyst */

/**
 * What is known of one unit so far.
 * @typedef {object} Measures
 * @property {import("../../shared/gabor.js").GaborFit} [gabor]
 * @property {import("../maths/statistics.js").Distribution} [distribution]
 */

/** @typedef {{r2: number, isExact: boolean}} Score The median fit of a frame's units. */

const MOST_UNITS_AT_ONCE = 16;
/** Tiles with more values than this between them are shared among several workers. */
const VALUES_FOR_AN_ANALYST = 4096;
const MOST_ANALYSTS = Math.min(8, navigator.hardwareConcurrency);
/** A request costs Firefox 100 ms whatever its size, and holds up the run while it is answered. */
const PROJECTIONS_AT_ONCE = 1_000_000;
/** So a short run is left to finish first. */
const SECONDS_UNDISTURBED = 1;
const MILLISECONDS_BETWEEN_ESTIMATES = 100;

/** @type {WeakMap<Frame | import("./live-run.js").Leg, Measures[]>} */
const known = new WeakMap();

/**
 * A unit that has finished is measured once, for all the frames that hold it.
 * @param {Frame} frame
 * @param {number} unit
 */
export function measuresOf(frame, unit) {
  const holder = unit < frame.found ? frame.leg : frame;
  const all = known.get(holder) ?? [];
  known.set(holder, all);
  all[unit] ??= {};
  return all[unit];
}

/**
 * @param {Measures} measures
 * @returns {measures is Required<Measures>}
 */
export const isWhole = (measures) => !!measures.gabor && !!measures.distribution;

/**
 * Of each unit that is there to be judged.
 * @param {LiveRun} run
 * @param {Frame} frame
 */
export const allMeasuresOf = (run, frame) =>
  Array.from({ length: run.countIn(frame) }, (_, unit) => measuresOf(frame, unit));

/**
 * @param {LiveRun} run
 * @param {Frame | undefined} frame
 * @returns {Score | undefined}
 */
export function scoreOf(run, frame) {
  const all = frame ? allMeasuresOf(run, frame) : [];
  const fits = all.flatMap(({ gabor }) => (gabor ? [gabor.r2] : []));
  return fits.length ? { r2: median(fits), isExact: fits.length === all.length } : undefined;
}

export class Measurer {
  /** @type {Score | undefined} The last that was worked out, for frames that pass too quickly. */
  estimate;
  isBusy = false;
  #trainer;
  #onChange;
  #startAnalyst;
  #analysts;
  /** @type {{run: LiveRun, frame?: Frame, others: LiveRun[]} | undefined} */
  #wanted;
  /** The data have gone, as they have with a lost device. */
  #hasNoData = false;

  /**
   * @param {{trainer: import("./live-run.js").RemoteTrainer, startAnalyst: () => RemoteAnalyst}} workers
   * @param {() => void} onChange
   */
  constructor({ trainer, startAnalyst }, onChange) {
    this.#startAnalyst = startAnalyst;
    this.#analysts = [startAnalyst()];
    this.#trainer = trainer;
    this.#onChange = onChange;
  }

  /**
   * @param {LiveRun} run
   * @param {Frame | undefined} frame
   * @param {LiveRun[]} others Whose scores are wanted too, when there is time.
   */
  want(run, frame, others) {
    if (run !== this.#wanted?.run) this.estimate = undefined;
    if (run !== this.#wanted?.run || frame !== this.#wanted.frame) this.#hasNoData = false;
    this.#wanted = { run, frame, others };
    if (!this.isBusy && this.#nextTask()) this.#work();
  }

  /**
   * All there is to know of one unit. It has no distribution if the data have gone.
   * @param {LiveRun} run
   * @param {Frame} frame
   * @param {number} unit
   */
  async measure(run, frame, unit) {
    await Promise.all([this.#fit(run, frame, [unit]), this.#describe(run, frame, [unit])]);
    return measuresOf(frame, unit);
  }

  async #work() {
    this.isBusy = true;
    for (let task = this.#nextTask(); task; task = this.#nextTask()) {
      await task();
      this.#onChange();
    }
    this.isBusy = false;
  }

  /** @returns {(() => Promise<unknown>) | undefined} */
  #nextTask() {
    if (!this.#wanted?.frame) return undefined;
    const { run, frame, others } = this.#wanted;
    const isMoving = run.isUnderWay && !run.paused && frame === run.latest;
    if (isMoving && (run.isSteered || !run.settings.method.oneAtATime)) {
      const count = run.countIn(frame);
      const spread = Math.min(count, MOST_UNITS_AT_ONCE);
      const some = Array.from({ length: spread }, (_, i) => Math.floor((i * count) / spread));
      if (some.every((unit) => measuresOf(frame, unit).gabor)) return undefined;
      const rest = () => new Promise((end) => setTimeout(end, MILLISECONDS_BETWEEN_ESTIMATES));
      return () => this.#score(run, frame, some).then(rest);
    }
    const unfitted = lacking("gabor", run, frame);
    if (unfitted.length) return () => this.#score(run, frame, unfitted);

    const fitting = Math.ceil(PROJECTIONS_AT_ONCE / (run.settings.knobs.patches ?? 1));
    const undescribed = lacking("distribution", run, frame).slice(0, fitting);
    const canWait = isMoving && frame.seconds < SECONDS_UNDISTURBED;
    if (undescribed.length && !this.#hasNoData && !canWait) {
      return async () => {
        const hasData = await this.#describe(run, frame, undescribed);
        this.#hasNoData = !hasData && frame === this.#wanted?.frame;
      };
    }
    for (const other of others.filter(({ isUnderWay }) => !isUnderWay)) {
      const { latest } = other;
      const units = latest ? lacking("gabor", other, latest) : [];
      if (latest && units.length) return () => this.#fit(other, latest, units);
    }
    return undefined;
  }

  /** @type {(run: LiveRun, frame: Frame, units: number[]) => Promise<void>} */
  #score = async (run, frame, units) => {
    await this.#fit(run, frame, units);
    const score = scoreOf(run, frame);
    if (score && run === this.#wanted?.run) this.estimate = { ...score, isExact: false };
  };

  /** @type {(run: LiveRun, frame: Frame, units: number[]) => Promise<void>} */
  #fit = async (run, frame, units) => {
    const wanted = Math.ceil((units.length * valuesIn(run.shape)) / VALUES_FOR_AN_ANALYST);
    const analysts = this.#analysts;
    while (analysts.length < Math.min(wanted, MOST_ANALYSTS)) analysts.push(this.#startAnalyst());
    const fits = units.map((unit, i) =>
      analysts[i % analysts.length].fit(run.tiles(frame, "basis", unit, unit + 1), run.shape),
    );
    for (const [i, fit] of (await Promise.all(fits)).entries())
      measuresOf(frame, units[i]).gabor = fit;
  };

  /** @type {(run: LiveRun, frame: Frame, units: number[]) => Promise<boolean>} */
  #describe = async ({ settings, dims }, frame, units) => {
    const filters = joined(
      units.map((unit) => frame.filters.subarray(unit * dims, (unit + 1) * dims)),
    );
    const rows = await this.#trainer.projections(settings, filters).catch(() => null);
    if (!rows) return false;
    const moved = transfer(rows, [rows.buffer]);
    const all = await this.#analysts[0].distributions(moved, units.length, frame.leg.objective);
    units.forEach((unit, i) => {
      measuresOf(frame, unit).distribution = all[i];
    });
    return true;
  };
}

/**
 * A few of the units that lack a measure.
 * @param {keyof Measures} measure
 * @param {LiveRun} run
 * @param {Frame} frame
 */
function lacking(measure, run, frame) {
  const units = allMeasuresOf(run, frame).flatMap((all, unit) => (all[measure] ? [] : [unit]));
  return units.slice(0, MOST_UNITS_AT_ONCE);
}

/** @param {Float32Array[]} rows */
function joined(rows) {
  const matrix = new Float32Array(rows.length * rows[0].length);
  rows.forEach((row, i) => {
    matrix.set(row, i * row.length);
  });
  return matrix;
}
