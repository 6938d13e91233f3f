// One run, as the page knows it. Steering adds passes to it, each from the units that the last left.

import { transfer } from "comlink";
import { valuesIn } from "../../shared/shape.js";
import { norm, rowsOf } from "../../shared/vectors.js";
import { toPixels } from "../maths/space.js";
import { shapeOf } from "../settings/table.js";
import { History } from "./history.js";

/** @typedef {import("../editor/functions.js").Objective} Objective */
/** @typedef {import("comlink").Remote<import("./trainer.js").Trainer>} RemoteTrainer */

/**
 * A stretch of a run with one objective, in which a unit that has finished stays as it is.
 * @typedef {{objective: Objective}} Leg
 */

/**
 * A snapshot whose `step` counts all passes.
 * @typedef {import("./trainer.js").Snapshot & {seconds: number, leg: Leg, isSteered: boolean}} Frame
 */

/** While a slider is dragged, the least time between two frames that the history keeps. */
const STEERED_CHECKPOINT_MILLISECONDS = 400;

export class LiveRun {
  /** @type {"preparing" | "running" | "finished" | "stopped" | "diverged" | "failed"} */
  state = "preparing";
  paused = false;
  stage = { stage: "Starting", done: 0 };
  failure = "";
  divergedBy = 0;
  /** Whether nothing overflowed then, but the plan's Newton–Schulz steps were too few. */
  fellShort = false;
  /** The steps of the latest pass. */
  passSteps = 0;
  isSteered = false;
  /** @type {import("./trainer.js").Adapter | undefined} Known once the data are prepared. */
  adapter;
  /** @type {import("../maths/space.js").Space | null} */
  space = null;
  #history;
  #trainer;
  #onChange;
  /** @type {Leg} */
  #leg;
  /** @type {MessagePort | undefined} */
  #port;
  /** @type {Frame | undefined} Where the latest pass began, if it is not the first. */
  #origin;
  /** Whether the objective changed during this pass, which some units have then not followed. */
  #needsAnotherPass = false;
  #keptAt = 0;

  /**
   * @param {RemoteTrainer} trainer
   * @param {import("../settings/table.js").Settings} settings
   * @param {Objective} objective
   * @param {() => void} onChange
   */
  constructor(trainer, settings, objective, onChange) {
    this.settings = settings;
    this.shape = shapeOf(settings.knobs);
    this.dims = settings.knobs.dims ?? valuesIn(this.shape);
    this.unitCount = settings.knobs.units ?? this.dims;
    this.#history = new History(this.dims, settings.method.flipsSigns);
    this.#trainer = trainer;
    this.#onChange = onChange;
    this.#leg = { objective };
    this.#beginPass();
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

  /**
   * How many of a frame's first units are there to be judged. A pursuit's climber is not.
   * @param {Frame} frame
   */
  countIn(frame) {
    if (!this.settings.method.oneAtATime) return this.unitCount;
    const waiting = frame.units.subarray(frame.units.length - this.dims);
    return frame.isSteered && waiting.some(Boolean) ? this.unitCount : frame.found;
  }

  /**
   * The units carry on from where they are.
   * @param {Objective} objective
   * @param {string} contrast Its text, as it stands in the editor.
   */
  steer(objective, contrast) {
    const hasSameShader = objective.steerable.wgsl === this.#leg.objective.steerable.wgsl;
    this.settings = { ...this.settings, contrast };
    this.#leg = { objective };
    this.isSteered = true;
    if (this.isUnderWay && hasSameShader) {
      this.#trainer.steer(objective);
      this.#needsAnotherPass = true;
    } else {
      this.#beginPass();
    }
    this.#onChange();
  }

  togglePause() {
    this.paused = !this.paused;
    if (this.paused) this.#trainer.pause();
    else this.#trainer.resume();
    this.#onChange();
  }

  /** It ends at once, even if the worker is waiting for the network or the GPU. */
  stop() {
    if (!this.isUnderWay) return;
    this.#trainer.stop();
    this.#end(this.latest?.done && !this.#needsAnotherPass ? "finished" : "stopped");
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

  #beginPass() {
    const { port1, port2 } = new MessageChannel();
    this.#port?.close();
    this.#port = port1;
    port1.onmessage = ({ data }) => port1 === this.#port && this.#receive(data);
    this.#origin = this.latest;
    this.#leg = { ...this.#leg };
    this.#needsAnotherPass = false;
    this.state = this.#origin ? "running" : "preparing";
    [this.failure, this.divergedBy, this.fellShort, this.passSteps] = ["", 0, false, 0];
    const units = this.#origin?.filters ?? null;
    this.#trainer.start(this.settings, this.#leg.objective, units, transfer(port2, [port2]));
    if (this.paused) this.#trainer.pause();
  }

  /** @param {import("./trainer.js").Report} report */
  #receive(report) {
    if (report.kind === "stage") {
      this.stage = report;
    } else if (report.kind === "prepared") {
      ({ space: this.space, adapter: this.adapter } = report);
      this.state = "running";
    } else if (report.kind === "snapshot") {
      this.#add(report.snapshot, report.seconds);
    } else if (report.failure) {
      this.failure = report.failure;
      this.#end("failed");
    } else if (this.#needsAnotherPass) {
      this.#beginPass();
    } else if (this.divergedBy) {
      this.#end(this.fellShort ? "failed" : "diverged");
    } else {
      this.#end(this.latest?.done ? "finished" : "stopped");
    }
    this.#onChange();
  }

  /**
   * @param {import("./trainer.js").Snapshot} snapshot
   * @param {number} seconds
   */
  #add(snapshot, seconds) {
    const origin = this.#origin;
    const step = snapshot.step + (origin?.step ?? 0);
    this.passSteps = snapshot.step;
    if (snapshot.diverged) {
      const { orthogonal, oneAtATime } = this.settings.method;
      const lengths = rowsOf(snapshot.units, this.dims).map(norm);
      this.divergedBy = step;
      this.fellShort = orthogonal && !oneAtATime && lengths.every((one) => one > 0 && one < 1.01);
      return;
    }
    let { checkpoint } = snapshot;
    if (origin) {
      if (this.settings.method.oneAtATime && !snapshot.done) {
        // The units after the climber wait where they were.
        const waiting = (snapshot.found + 1) * this.dims;
        snapshot.units.set(origin.units.subarray(waiting), waiting);
      }
      const now = performance.now();
      checkpoint = now - this.#keptAt > STEERED_CHECKPOINT_MILLISECONDS;
      if (checkpoint) this.#keptAt = now;
    }
    this.#history.add({
      ...snapshot,
      step,
      checkpoint,
      seconds: seconds + (origin?.seconds ?? 0),
      leg: this.#leg,
      isSteered: !!origin,
    });
  }

  /** @param {LiveRun["state"]} state */
  #end(state) {
    this.state = state;
    this.paused = false;
    this.#port?.close();
    this.#port = undefined;
    this.#onChange();
  }
}
