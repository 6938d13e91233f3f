// The selected unit: its tile beside its Gabor fit, its numbers, and its three plots.

import { element, find, stats } from "../../shared/dom.js";
import { count, fixed, percent, significant } from "../../shared/format.js";
import { renderGabor } from "../../shared/gabor.js";
import { colourName } from "../../shared/gabor-colour.js";
import { isColour } from "../../shared/shape.js";
import { tileCanvas } from "../../shared/tiles.js";
import { objectiveFunctions } from "../editor/functions.js";
import { gaussianExpectation } from "../maths/statistics.js";
import { isWhole, measuresOf } from "../run/measurer.js";
import { drawUnitPlots } from "./unit-plots.js";

/** @typedef {import("../run/live-run.js").LiveRun} LiveRun */
/** @typedef {import("../run/live-run.js").Frame} Frame */
/** @typedef {Required<import("../run/measurer.js").Measures>} Measures */
/** @typedef {{run: LiveRun, frame: Frame, unit: number}} Subject */

/** Between two measurements of a unit that is still moving. */
const REST_MILLISECONDS = 250;

export class Inspector {
  #measurer;
  #heading;
  #hint;
  #body;
  #summary;
  #panels;
  #logY;
  /** @type {Subject | null} */
  #wanted = null;
  /** @type {(Subject & {measures: Measures}) | null} */
  #shown = null;
  #isMeasuring = false;

  /**
   * @param {HTMLElement} root
   * @param {import("../run/measurer.js").Measurer} measurer
   */
  constructor(root, measurer) {
    this.#measurer = measurer;
    this.#heading = find(root, "h2");
    this.#hint = find(root, "#unit-hint");
    this.#body = find(root, "#unit");
    this.#summary = find(root, "#unit-summary");
    this.#panels = ["#density", "#contrast", "#integrand"].map((id) => find(root, id));
    this.#logY = find(root, "#log-density", HTMLInputElement);
    this.#logY.addEventListener("change", () => this.#draw(this.#shown));
  }

  /**
   * @param {LiveRun} run
   * @param {Frame | undefined} frame
   * @param {number | null} unit
   */
  update(run, frame, unit) {
    if (!frame || unit === null || (unit > frame.found && unit >= run.countIn(frame))) {
      this.#wanted = null;
      this.#draw(null, frame && unit !== null ? `Unit ${unit + 1} has not begun.` : undefined);
      return;
    }
    const measures = measuresOf(frame, unit);
    if (isWhole(measures)) {
      this.#wanted = null;
      if (measures !== this.#shown?.measures) this.#draw({ run, frame, unit, measures });
    } else if (frame !== this.#wanted?.frame || unit !== this.#wanted.unit) {
      this.#wanted = { run, frame, unit };
      if (!this.#isMeasuring) this.#measure();
    }
  }

  async #measure() {
    this.#isMeasuring = true;
    for (let asked = null; this.#wanted && this.#wanted !== asked; ) {
      asked = this.#wanted;
      const measures = await this.#measurer.measure(asked.run, asked.frame, asked.unit);
      if (this.#wanted?.run === asked.run && this.#wanted.unit === asked.unit) {
        this.#draw(
          isWhole(measures) ? { ...asked, measures } : null,
          "The data of this run are gone. Run it again.",
        );
      }
      await new Promise((resolve) => setTimeout(resolve, REST_MILLISECONDS));
    }
    this.#isMeasuring = false;
  }

  /** @param {(Subject & {measures: Measures}) | null} shown */
  #draw(shown, hint = "Click any tile, at any time, to plot that unit's responses.") {
    this.#shown = shown;
    this.#body.hidden = !shown;
    this.#hint.textContent = shown ? "" : hint;
    this.#heading.textContent = shown ? `Unit ${shown.unit + 1}` : "One unit";
    if (!shown) return;
    const { run, frame, unit, measures } = shown;
    const { shape } = run;
    const { G } = objectiveFunctions(frame.leg.objective);
    const isStandard = Math.abs(measures.distribution.sigma - 1) < 0.005;
    this.#summary.replaceChildren(
      captioned(tileCanvas(run.tiles(frame, "basis", unit, unit + 1), shape, "The unit"), "unit"),
      captioned(
        tileCanvas(renderGabor(measures.gabor, shape), shape, "The Gabor that fits it best"),
        "fit",
      ),
      stats(numbersOf(shown, G, isStandard)),
    );
    const panels = this.#panels.slice(0, run.hasObjective ? undefined : 1);
    for (const panel of this.#panels) panel.hidden = !panels.includes(panel);
    drawUnitPlots(panels, measures.distribution, G, {
      logY: this.#logY.checked,
      axis: isStandard ? "u" : "u/σ",
    });
  }
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {string} caption
 */
const captioned = (canvas, caption) => element("div", { class: "tile" }, canvas, caption);

/**
 * @param {Subject & {measures: Measures}} shown
 * @param {(u: number) => number} G
 * @param {boolean} isStandard
 */
function numbersOf({ run, frame, unit, measures }, G, isStandard) {
  const { objective, sigma, kurtosis, tailMass } = measures.distribution;
  /** @type {[string, string][]} */
  const numbers = [
    ["Gabor R²", fixed(measures.gabor.r2)],
    ["excess kurtosis", significant(kurtosis)],
    ["beyond ±3σ", percent(tailMass, 1)],
  ];
  if (isColour(run.shape)) numbers.push(["colour", colourName(measures.gabor)]);
  if (run.hasObjective) {
    numbers.push(
      ["E[G]", significant(objective)],
      ["Gaussian’s E[G]", significant(gaussianExpectation(G, sigma))],
    );
  }
  if (!isStandard || run.settings.knobs.whiten === false) numbers.push(["σ", significant(sigma)]);
  if (run.settings.method.oneAtATime && unit < frame.found) {
    const label = frame.converged[unit] ? "steps" : "steps, unsettled";
    numbers.push([label, count(frame.iterations[unit])]);
  }
  return numbers;
}
