// The charts of a method's tab. This module is loaded after the first sheet has been drawn.
import { showProjection } from "./projection.js";
import { showRunCharts } from "./run-charts.js";
import { showSweep } from "./sweep.js";
import { showTiling } from "./tiling.js";

/** @typedef {import("./runs.js").Run} Run */

export class Figures {
  #panel;
  #method;
  /** @type {Run | undefined} */
  #run;
  #unit = 0;

  /**
   * @param {import("./panel.js").Panel} panel
   * @param {import("./method-tab.js").Method} method
   */
  constructor(panel, method) {
    this.#panel = panel;
    this.#method = method;
    if (method.sweep) showSweep(panel.part("sweep"), method.sweep);
    panel.part("log").addEventListener("change", () => {
      if (this.#run) showProjection(panel, this.#run, this.#unit);
    });
  }

  /**
   * @param {Run} run
   * @param {number} unit
   */
  show(run, unit) {
    if (run === this.#run && unit === this.#unit) return;
    if (run !== this.#run) showRunCharts(this.#panel.part("charts"), run, this.#method);
    [this.#run, this.#unit] = [run, unit];
    showProjection(this.#panel, run, unit);
    showTiling(this.#panel, run, unit);
  }
}
