// The charts of a method's tab. This module is loaded after the first sheet has been drawn.
import { moveCursor } from "../shared/charts.js";
import { Follower, rest } from "./follower.js";
import { showProjection } from "./projection.js";
import { showEmergence, showRunCharts } from "./run-charts.js";
import { hasTiles } from "./runs.js";
import { showSweep } from "./sweep.js";
import { showTiling } from "./tiling.js";
import { showTuning } from "./tuning.js";

/** @typedef {import("./runs.js").Run} Run */

export class Figures {
  #panel;
  #method;
  #tuning;
  /** @type {Run | undefined} */
  #run;
  #unit = 0;
  /** @type {HTMLElement[]} */
  #overTime = [];

  /**
   * @param {import("./panel.js").Panel} panel
   * @param {import("./method-tab.js").Method} method
   */
  constructor(panel, method) {
    this.#panel = panel;
    this.#method = method;
    this.#tuning = new Follower(panel.part("tuning"));
    if (method.sweep) showSweep(panel.part("sweep"), method.sweep);
    panel.part("log").addEventListener("change", () => {
      if (this.#run) showProjection(panel, this.#run, this.#unit);
    });
  }

  /**
   * @param {Run} run
   * @param {number} unit
   * @param {number} checkpoint
   */
  show(run, unit, checkpoint) {
    const panel = this.#panel;
    if (run !== this.#run) {
      showEmergence(panel.part("emergence"), run);
      const charts = showRunCharts(panel.part("charts"), run, this.#method);
      this.#overTime = [panel.part("emergence"), ...charts];
    }
    const isNewUnit = run !== this.#run || unit !== this.#unit;
    [this.#run, this.#unit] = [run, unit];
    for (const chart of this.#overTime) moveCursor(chart, run.steps[checkpoint]);
    if (hasTiles(run)) {
      const draw = () => showTuning(panel, run, checkpoint, unit);
      this.#tuning.follow(() => isNewUnit || rest(), draw);
    }
    if (!isNewUnit) return;
    showProjection(panel, run, unit);
    showTiling(panel, run, unit);
  }
}
