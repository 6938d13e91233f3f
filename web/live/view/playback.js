// The sheet of units, and the slider that takes it back through the run's checkpoints.

import { find, say } from "../../shared/dom.js";
import { count } from "../../shared/format.js";
import { valuesIn } from "../../shared/shape.js";
import { TileSheet } from "../../shared/sheet.js";
import { TimeSlider } from "../../shared/slider.js";
import { drawLater } from "../chores.js";
import { countDistinct } from "../maths/directions.js";
import { Unfolding } from "./unfolding.js";

/** @typedef {import("../run/live-run.js").Frame} Frame */
/** @typedef {import("../run/live-run.js").LiveRun} LiveRun */

const BEFORE_A_RUN = { count: 64, shape: [16, 16] };

export class Playback {
  #slider;
  #view;
  #distinct;
  #unfolding;
  /** @type {LiveRun | null} */
  #run = null;
  /** @type {number | null} The checkpoint that the visitor went back to, if any. */
  #held = null;
  #sliderLength = 0;
  #hasChosen = false;
  /** @type {{frame?: Frame, view?: string}} */
  #drawn = {};
  #tiles = new Float32Array();

  /**
   * @param {HTMLElement} root
   * @param {() => void} onChange
   */
  constructor(root, onChange) {
    this.sheet = new TileSheet(find(root, "#sheet"), {
      label: "Units",
      onSelect: (unit) => {
        this.#hasChosen = true;
        this.sheet.selected = unit;
        onChange();
      },
    });
    this.#unfolding = new Unfolding(onChange);
    this.#slider = new TimeSlider(find(root, "#slider"), (checkpoint) => {
      this.#unfolding.skip();
      this.#held = checkpoint < this.#sliderLength - 1 ? checkpoint : null;
      onChange();
    });
    this.#view = find(root, "#view", HTMLSelectElement);
    this.#view.addEventListener("change", onChange);
    this.#distinct = find(root, "#distinct");
    this.#clear(BEFORE_A_RUN.count, BEFORE_A_RUN.shape);
    this.#slider.disable("Press Run, and the units appear here.");
  }

  /** The frame that is on show. */
  get frame() {
    return this.#run?.frames.at(this.#behind ?? -1);
  }

  /** The frame that numbers and files are of: the same, but that they do not wait for a replay. */
  get subject() {
    return this.#run?.frames.at(this.#held ?? -1);
  }

  get isUnfolding() {
    return this.#held === null && this.#behind !== null;
  }

  get #behind() {
    return this.#held ?? (this.#run && this.#unfolding.checkpointOf(this.#run));
  }

  /** @param {LiveRun} run */
  show(run) {
    this.#run = run;
    this.#held = this.sheet.selected = this.sheet.active = null;
    this.#hasChosen = false;
    this.#clear(run.unitCount, run.shape);
    this.#slider.disable("No checkpoints yet.");
    if (run.latest) this.#unfolding.skip();
    else this.#unfolding.begin(run);
  }

  /** Goes to the run's latest frame, and stays with it. */
  catchUp() {
    this.#held = null;
    this.#unfolding.skip();
  }

  update() {
    const [run, frame, behind] = [this.#run, this.frame, this.#behind];
    if (!run || !frame) return;
    const { timeLabel, oneAtATime } = run.settings.method;
    // The slider holds still under the visitor's hand, and catches up when it is back at its end.
    if (this.#held === null || (!run.isUnderWay && this.#sliderLength !== run.frames.length)) {
      this.#sliderLength = run.frames.length;
      this.#slider.setSteps(
        run.frames.map(({ step }) => step),
        timeLabel,
      );
      if (behind !== null) this.#slider.checkpoint = behind;
    }
    const isClimbing = oneAtATime && !frame.done && (run.isUnderWay || behind !== null);
    this.sheet.active = isClimbing ? frame.found : null;
    if (!this.#hasChosen && run.countIn(frame) > 0) this.sheet.selected = 0;
    this.#draw(run, frame);
  }

  /**
   * @param {number} units
   * @param {import("../maths/patches.js").PatchShape} shape
   */
  #clear(units, shape) {
    this.#drawn = {};
    this.#tiles = new Float32Array(units * valuesIn(shape));
    this.sheet.draw(this.#tiles, shape);
    this.#distinct.textContent = "";
  }

  /**
   * @param {LiveRun} run
   * @param {Frame} frame
   */
  #draw(run, frame) {
    const view = this.#view.value === "filters" ? "filters" : "basis";
    const drawn = this.#drawn;
    if (frame === drawn.frame && view === drawn.view) return;
    const { oneAtATime, countsDirections } = run.settings.method;
    // Between two frames of a pursuit, only the units from the one's climber to the other's differ.
    const climbers = oneAtATime &&
      drawn.frame?.leg === frame.leg &&
      view === drawn.view && [drawn.frame.found, frame.found];
    const [from, to] = climbers
      ? [Math.min(...climbers), Math.max(...climbers) + 1]
      : [0, run.unitCount];
    this.#tiles.set(run.tiles(frame, view, from, to), from * valuesIn(run.shape));
    this.sheet.draw(this.#tiles, run.shape);
    this.#drawn = { frame, view };
    if (countsDirections) drawLater(this.#distinct, () => this.#countDirections());
  }

  #countDirections() {
    const [run, { frame }] = [this.#run, this.#drawn];
    if (!frame || !run?.settings.method.countsDirections) return;
    const distinct = countDistinct(frame.units, run.dims);
    const directions = distinct === 1 ? "direction" : "directions";
    say(
      this.#distinct,
      `${count(distinct)} distinct ${directions} among ${count(run.unitCount)} units`,
    );
  }
}
