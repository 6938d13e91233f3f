// An objective as the compiler understood it: typeset, plotted, and as WGSL.
import { lineChart, seriesColour } from "../../shared/charts.js";
import { element } from "../../shared/dom.js";
import { drawLater } from "../chores.js";
import { objectiveFunctions } from "./functions.js";

// Half a step off the round numbers, where poles and kinks tend to be.
const POINTS = Array.from({ length: 400 }, (_, i) => (i - 199.5) / 40);
/** Under a slider the sheet has to answer first, and charts are slow to draw. */
const PLOT_MILLISECONDS = 70;

export class Preview {
  #formula = element("div", { class: "editor-formula", tabindex: 0 });
  #plots = [element("div"), element("div")];
  #code = element("code");
  #timer = 0;
  /** @type {import("./functions.js").Objective | undefined} */
  #objective;

  element = element(
    "div",
    { class: "editor-preview" },
    this.#formula,
    ...this.#plots,
    element(
      "details",
      {},
      element("summary", {}, "Generated WGSL"),
      element("pre", {}, this.#code),
    ),
  );

  /** @param {import("./functions.js").Objective} objective */
  show(objective) {
    // The compiler writes this from numbers and names, which can hold no markup.
    this.#formula.innerHTML = objective.mathml;
    this.#code.textContent = objective.wgsl;
    this.#objective = objective;
    this.#timer ||= window.setTimeout(() => {
      this.#timer = 0;
      const { G, dG } = objectiveFunctions(this.#objective ?? objective);
      drawLater(this.#plots[0], () => this.#plot(0, "G(u)", G));
      drawLater(this.#plots[1], () => this.#plot(1, "G′(u)", dG));
    }, PLOT_MILLISECONDS);
  }

  /**
   * @param {number} index
   * @param {string} label
   * @param {(u: number) => number} curve
   */
  #plot(index, label, curve) {
    const y = POINTS.map(curve);
    const isExtreme =
      y.some((value) => Math.abs(value) >= 1e4) || y.every((v) => Math.abs(v) < 1e-3);
    lineChart(this.#plots[index], {
      series: [{ x: POINTS, y, colour: seriesColour(index) }],
      x: { label: "u", domain: [-5, 5], ticks: [-4, -2, 0, 2, 4] },
      y: { label, ticks: 3, zero: true, nice: true, tickFormat: isExtreme ? ".1~e" : undefined },
      height: 140,
    });
  }
}
