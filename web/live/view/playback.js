// The sheet of units, and the slider that takes it back through the run's checkpoints.

import { find } from "../../shared/dom.js";
import { count } from "../../shared/format.js";
import { TileSheet } from "../../shared/sheet.js";
import { TimeSlider } from "../../shared/slider.js";
import { countDistinct } from "../maths/directions.js";

/** @typedef {import("../run/live-run.js").LiveRun} LiveRun */

const TILES_BEFORE_A_RUN = 64;

export class Playback {
  #slider;
  #view;
  #distinct;
  /** @type {LiveRun | null} */
  #run = null;
  /** @type {number | null} The checkpoint that the visitor went back to, if any. */
  #held = null;
  #sliderLength = 0;
  #hasChosen = false;
  /** @type {{frame?: import("../run/trainer.js").Frame, view?: string}} */
  #drawn = {};
  #tiles = new Float32Array();

  /**
   * @param {HTMLElement} root
   * @param {number} patchSize
   * @param {() => void} onChange
   */
  constructor(root, patchSize, onChange) {
    this.sheet = new TileSheet(find(root, "#sheet"), {
      label: "Units",
      onSelect: (unit) => {
        this.#hasChosen = true;
        this.sheet.selected = unit;
        onChange();
      },
    });
    this.#slider = new TimeSlider(find(root, "#slider"), (checkpoint) => {
      this.#held = checkpoint < this.#sliderLength - 1 ? checkpoint : null;
      onChange();
    });
    this.#view = find(root, "#view", HTMLSelectElement);
    this.#view.addEventListener("change", onChange);
    this.#distinct = find(root, "#distinct");
    this.sheet.draw(new Float32Array(TILES_BEFORE_A_RUN * patchSize ** 2), patchSize);
    this.#slider.disable("Press Run, and the units appear here.");
  }

  /** The frame that is on show. */
  get frame() {
    return this.#run?.frames.at(this.#held ?? -1);
  }

  /** @param {LiveRun} run */
  update(run) {
    if (run !== this.#run) this.#reset(run);
    const { frame } = this;
    if (!frame) return;
    const { timeLabel, oneAtATime } = run.settings.method;
    // The slider holds still under the visitor's hand, and catches up when it is back at its end.
    if (this.#held === null || (!run.isUnderWay && this.#sliderLength !== run.frames.length)) {
      this.#sliderLength = run.frames.length;
      this.#slider.setSteps(
        run.frames.map(({ step }) => step),
        timeLabel,
      );
      if (this.#held !== null) this.#slider.checkpoint = this.#held;
    }
    this.sheet.active = oneAtATime && !frame.done ? frame.found : null;
    if (!this.#hasChosen && (!oneAtATime || frame.found > 0)) this.sheet.selected = 0;
    this.#draw(run, frame);
  }

  /** @param {LiveRun} run */
  #reset(run) {
    this.#run = run;
    this.#held = this.sheet.selected = this.sheet.active = null;
    this.#hasChosen = false;
    this.#drawn = {};
    this.#tiles = new Float32Array(run.unitCount * run.patchSize ** 2);
    this.sheet.draw(this.#tiles, run.patchSize);
    this.#slider.disable("No checkpoints yet.");
    this.#distinct.textContent = "";
  }

  /**
   * @param {LiveRun} run
   * @param {import("../run/trainer.js").Frame} frame
   */
  #draw(run, frame) {
    const view = this.#view.value === "filters" ? "filters" : "basis";
    const drawn = this.#drawn;
    if (frame === drawn.frame && view === drawn.view) return;
    const { oneAtATime, countsDirections } = run.settings.method;
    // Between two frames of a pursuit, only the units from the one's climber to the other's differ.
    const climbers = oneAtATime &&
      drawn.frame &&
      view === drawn.view && [drawn.frame.found, frame.found];
    const [from, to] = climbers
      ? [Math.min(...climbers), Math.max(...climbers) + 1]
      : [0, run.unitCount];
    this.#tiles.set(run.tiles(frame, view, from, to), from * run.patchSize ** 2);
    this.sheet.draw(this.#tiles, run.patchSize);
    this.#drawn = { frame, view };
    if (!countsDirections) return;
    const distinct = countDistinct(frame.units, run.dims);
    this.#distinct.textContent = `${count(distinct)} distinct ${distinct === 1 ? "direction" : "directions"} among ${count(run.unitCount)} units`;
  }
}
