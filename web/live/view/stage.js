// Everything that shows a run, drawn together and no oftener than the screen can take.

import { find } from "../../shared/dom.js";
import { Measurer, scoreOf } from "../run/measurer.js";
import { Inspector } from "./inspector.js";
import { Playback } from "./playback.js";
import { RunBar } from "./run-bar.js";
import { RunStrip } from "./run-strip.js";
import { Takeaway } from "./takeaway.js";
import { UnitTable } from "./unit-table.js";

/** @typedef {import("../run/live-run.js").LiveRun} LiveRun */

const FRAME_MILLISECONDS = 16;

export class Stage {
  /** @type {LiveRun | null} */
  run = null;
  #measurer;
  #playback;
  #inspector;
  #strip;
  #table;
  #onDraw;
  #isDrawPending = false;
  #restUntil = 0;

  /**
   * @param {HTMLElement} root
   * @param {import("../settings/table.js").Table} table
   * @param {ConstructorParameters<typeof Measurer>[0]} workers
   * @param {object} actions
   * @param {() => void} actions.onRun
   * @param {(remedy: import("../run/advice.js").Remedy) => void} actions.onRemedy
   * @param {(run: LiveRun) => void} actions.onChoose
   * @param {() => void} actions.onDraw
   */
  constructor(root, table, workers, { onRun, onRemedy, onChoose, onDraw }) {
    this.#onDraw = onDraw;
    this.#measurer = new Measurer(workers, this.drawSoon);
    this.#playback = new Playback(root, this.drawSoon);
    this.#inspector = new Inspector(find(root, "#inspector"), this.#measurer);
    this.#strip = new RunStrip(find(root, "#runs"), onChoose);
    this.#table = new UnitTable(find(root, "#units"));
    this.takeaway = new Takeaway(root, table, () => {
      if (this.#playback.isUnfolding) this.catchUp();
      this.#playback.update();
      return this.#playback.sheet.canvas;
    });
    const thenCatchUp = (/** @type {() => void} */ action) => () => {
      action();
      if (this.#playback.isUnfolding) this.catchUp();
    };
    const actions = {
      run: onRun,
      pause: thenCatchUp(() => this.run?.togglePause()),
      stop: thenCatchUp(() => this.run?.stop()),
      skip: () => this.catchUp(),
    };
    this.bar = new RunBar(root, actions, onRemedy);
  }

  /** @param {LiveRun} run */
  show(run) {
    this.run = run;
    this.#playback.show(run);
    this.#draw();
  }

  catchUp() {
    this.#playback.catchUp();
  }

  drawSoon = () => {
    if (this.#isDrawPending) return;
    this.#isDrawPending = true;
    const draw = () => {
      const began = performance.now();
      this.#isDrawPending = false;
      this.#draw();
      // As long again as it overran its frame, which leaves the page time to respond.
      this.#restUntil = 2 * performance.now() - began - FRAME_MILLISECONDS;
    };
    const rest = this.#restUntil - performance.now();
    if (rest > 0) setTimeout(() => requestAnimationFrame(draw), rest);
    else requestAnimationFrame(draw);
  };

  #draw() {
    const { run } = this;
    if (!run) return;
    const [measurer, playback] = [this.#measurer, this.#playback];
    playback.update();
    const { frame, subject, isUnfolding, sheet } = playback;
    this.#strip.update(run);
    measurer.want(run, subject, this.#strip.runs);
    const score = scoreOf(run, subject);
    const hasUnits = subject && run.countIn(subject) > 0;
    const estimate = hasUnits ? (measurer.estimate ?? score) : undefined;
    this.bar.update(run, score?.isExact ? score : estimate, isUnfolding);
    this.#inspector.update(run, frame, sheet.selected);
    this.#table.update(run, subject);
    this.takeaway.offerFrame(run, subject, measurer.isBusy);
    this.#onDraw();
  }
}
