// One run, as the page knows it: what the worker has reported, and the measures of its units.

import { transfer } from "comlink";
import { objectiveFunctions } from "../editor/functions.js";
import { toPixels } from "../maths/space.js";
import { History } from "./history.js";

/** @typedef {import("./trainer.js").Frame} Frame */
/** @typedef {import("./trainer.js").Measures} Measures */
/** @typedef {import("comlink").Remote<import("./trainer.js").Trainer>} RemoteTrainer */

/** A request costs Firefox 100 ms whatever its size, and holds up the run while it is answered. */
const PROJECTIONS_AT_ONCE = 1_000_000;
const MOST_UNITS_AT_ONCE = 16;

export class LiveRun {
  /** @type {"preparing" | "running" | "finished" | "stopped" | "diverged" | "failed"} */
  state = "preparing";
  paused = false;
  stage = { stage: "Starting", done: 0 };
  failure = "";
  divergedBy = 0;
  /** @type {import("./trainer.js").Adapter | undefined} Known once the data are prepared. */
  adapter;
  /** @type {import("../maths/space.js").Space | null} */
  space = null;
  /** @type {Measures[]} Of the units that will not move again, in order. */
  measures = [];
  isMeasuring = false;
  #history;
  #trainer;
  #port;
  #onChange;

  /**
   * @param {RemoteTrainer} trainer
   * @param {import("../settings/table.js").Settings} settings
   * @param {import("../editor/functions.js").Objective} objective
   * @param {number} patchSize
   * @param {() => void} onChange
   */
  constructor(trainer, settings, objective, patchSize, onChange) {
    this.settings = settings;
    this.G = objectiveFunctions(objective).G;
    this.patchSize = patchSize;
    this.dims = settings.knobs.dims ?? patchSize ** 2;
    this.unitCount = settings.knobs.units ?? this.dims;
    this.#history = new History(this.dims, settings.method.flipsSigns);
    this.#trainer = trainer;
    this.#onChange = onChange;
    const { port1, port2 } = new MessageChannel();
    this.#port = port1;
    port1.onmessage = ({ data }) => this.#receive(data);
    trainer.start(settings, objective, transfer(port2, [port2]));
  }

  get frames() {
    return this.#history.frames;
  }

  get latest() {
    return this.frames.at(-1);
  }

  get isUnderWay() {
    return this.state === "preparing" || this.state === "running";
  }

  /** Whether G applies to a unit's projection. Sparse coding applies it to inferred coefficients. */
  get hasObjective() {
    return "dims" in this.settings.knobs;
  }

  /** How many of the first units will not move again. */
  get settledCount() {
    if (!this.latest) return 0;
    return this.isUnderWay || this.settings.method.oneAtATime ? this.latest.found : this.unitCount;
  }

  togglePause() {
    this.paused = !this.paused;
    if (this.paused) this.#trainer.pause();
    else this.#trainer.resume();
    this.#onChange();
  }

  stop() {
    this.#trainer.stop();
  }

  /** To be called before another run starts: the worker can measure only its latest. */
  abandon() {
    this.#port.close();
    this.isMeasuring = false;
    this.#onChange = () => {};
  }

  /**
   * Units `from` up to `to` of a frame, in pixels.
   * @param {Frame} frame
   * @param {"basis" | "filters"} view
   */
  tiles(frame, view, from = 0, to = this.unitCount) {
    const vectors = view === "basis" ? frame.units : frame.filters;
    return toPixels(this.space, vectors.slice(from * this.dims, to * this.dims), view);
  }

  /**
   * Measures units `from` up to `to` of a frame. None come back once the data have gone, as they
   * have with a lost device.
   * @param {Frame} frame
   * @param {number} from
   * @param {number} to
   * @returns {Promise<Measures[]>}
   */
  measure(frame, from, to) {
    const filters = frame.filters.slice(from * this.dims, to * this.dims);
    return this.#trainer.measure(filters, this.tiles(frame, "basis", from, to)).catch(() => []);
  }

  /** @param {import("./trainer.js").Report} report */
  #receive(report) {
    if (report.kind === "stage") {
      this.stage = report;
    } else if (report.kind === "prepared") {
      ({ space: this.space, adapter: this.adapter } = report);
      this.state = "running";
    } else if (report.kind === "ended") {
      this.failure = report.failure ?? "";
      this.state = this.#outcome();
      this.paused = false;
      this.#port.close();
    } else if (report.frame.diverged) {
      this.divergedBy = report.frame.step;
    } else {
      this.#history.add(report.frame);
    }
    this.#onChange();
    if (!this.isMeasuring) this.#measureSettledUnits();
  }

  #outcome() {
    if (this.failure) return "failed";
    if (this.divergedBy) return "diverged";
    return this.latest?.done ? "finished" : "stopped";
  }

  async #measureSettledUnits() {
    const fitting = Math.ceil(PROJECTIONS_AT_ONCE / (this.settings.knobs.patches ?? 1));
    const batch = Math.min(fitting, MOST_UNITS_AT_ONCE);
    this.isMeasuring = true;
    while (this.isMeasuring && this.latest && this.measures.length < this.settledCount) {
      const from = this.measures.length;
      const measured = await this.measure(
        this.latest,
        from,
        Math.min(from + batch, this.settledCount),
      );
      if (!measured.length) break;
      this.measures.push(...measured);
      this.#onChange();
    }
    this.isMeasuring = false;
    this.#onChange();
  }
}
