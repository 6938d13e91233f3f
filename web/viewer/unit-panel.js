import { element, stats } from "../shared/dom.js";
import { count, fixed, percent, significant } from "../shared/format.js";
import { colourName } from "../shared/gabor-colour.js";
import { isLocalised, renderGabor } from "../shared/gabor-function.js";
import { valuesIn } from "../shared/shape.js";
import { paintTiles, tileCanvas } from "../shared/tiles.js";
import { fitUnit } from "./fitting.js";
import { Follower } from "./follower.js";
import { hasTiles, VIEWS, when } from "./runs.js";

/** @typedef {import("./runs.js").Run} Run */
/** @typedef {import("./runs.js").GaborFit} GaborFit */
/** @typedef {import("./stage.js").Moment} Moment */

const HISTORY_FRAMES = 8;
/** @type {Record<GaborFit["kind"], string>} */
const KINDS = {
  gabor: "a Gabor",
  blob: "a blob: it fits, but is not oriented and band-pass",
  pixel: "a single pixel",
  none: "not a Gabor",
};

/** The chosen unit: enlarged, with its fit, its history and its final measures. */
export class UnitPanel {
  /** @type {Record<string, import("./run-tab.js").Term>} What to call each measure. */
  terms = {};
  #panel;
  #onTravel;
  #follower;
  /** @type {[Run, number, string] | []} */
  #shown = [];

  /**
   * @param {import("./panel.js").Panel} panel
   * @param {(checkpoint: number) => void} onTravel
   */
  constructor(panel, onTravel) {
    this.#panel = panel;
    this.#onTravel = onTravel;
    this.#follower = new Follower(panel.part("parameters"));
  }

  /**
   * @param {Run} run
   * @param {number} unit
   * @param {Moment} moment
   */
  show(run, unit, moment) {
    const panel = this.#panel;
    panel.part("unit").hidden = !run.tiles;
    if (!hasTiles(run)) return;
    const { view, checkpoint } = moment;
    const tileAt = run.tiles.unitAt.bind(run.tiles, view);
    if ([run, unit, view].some((value, i) => value !== this.#shown[i])) {
      this.#shown = [run, unit, view];
      panel.part("unit-number").textContent = `Unit ${unit + 1}`;
      panel.part("unit-measures").replaceChildren(stats(this.#measures(run, unit)));
      const tiles = moment.hasHistory ? run.steps.map((_, time) => tileAt(time, unit)) : [];
      this.#showHistory(run, tiles);
    }
    const tile = tileAt(checkpoint, unit);
    paintTiles(panel.part("enlarged", HTMLCanvasElement), tile, run.shape);
    panel.part("enlarged-caption").textContent = `${VIEWS[view]} ${when(run, moment)}`;
    for (const part of panel.parts("once-begun")) part.hidden = !tile.some(Boolean);
    this.#follower.follow(
      () => fitUnit(run, moment, unit),
      (fit) => this.#describe(fit, run.shape),
    );
  }

  /**
   * @param {GaborFit | null} fit
   * @param {number[]} shape
   */
  #describe(fit, shape) {
    const panel = this.#panel;
    const kind = fit && (isLocalised(fit, shape[0]) ? "a localised Gabor" : KINDS[fit.kind]);
    panel.part("kind").textContent = kind ?? "has not begun";
    const drawn = fit ? renderGabor(fit, shape) : new Float32Array(valuesIn(shape));
    paintTiles(panel.part("fitted", HTMLCanvasElement), drawn, shape);
    panel.part("parameters").replaceChildren(fit ? stats(parameters(fit)) : "");
  }

  /**
   * @param {Run} run
   * @param {number} unit
   * @returns {[string, string][]}
   */
  #measures(run, unit) {
    return Object.entries(run.units)
      .filter(([name]) => !this.terms[name]?.hidden)
      .map(([name, values]) => [this.terms[name]?.label ?? name, measureText(name, values[unit])]);
  }

  /**
   * Frames from the unit's first checkpoint to the one at which it stopped changing.
   * @param {Run} run
   * @param {Float32Array[]} tiles
   */
  #showHistory({ steps, shape }, tiles) {
    const differs = (/** @type {Float32Array} */ tile) =>
      tile.some((v, i) => v !== tiles.at(-1)?.[i]);
    const first = tiles.findIndex((tile) => tile.some(Boolean));
    const last = Math.max(first, tiles.findLastIndex(differs) + 1);
    const spaced = Array.from({ length: first < 0 ? 0 : HISTORY_FRAMES }, (_, frame) =>
      Math.round(first + ((last - first) * frame) / (HISTORY_FRAMES - 1)),
    );
    const frames = [...new Set(spaced)].map((time) => {
      const canvas = tileCanvas(tiles[time], shape, "Go to step");
      const button = element("button", { type: "button" }, canvas, count(steps[time]));
      button.addEventListener("click", () => this.#onTravel(time));
      return button;
    });
    const title = element("span", {}, "Its history, by step");
    this.#panel.part("history").replaceChildren(title, ...frames);
    this.#panel.part("history").hidden = frames.length === 0;
  }
}

/**
 * @param {string} name
 * @param {number | boolean | null} value
 */
function measureText(name, value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (name.endsWith("_at") && value === -1) return "never";
  return Number.isInteger(value) ? count(value) : significant(value);
}

/**
 * @param {GaborFit} fit
 * @returns {[string, string][]}
 */
function parameters(fit) {
  /** @type {[string, string][]} */
  const colour = [
    ["colour", colourName(fit)],
    ["off the grey axis", percent(fit.chroma)],
  ];
  return [
    ["R²", fixed(fit.r2)],
    ...(fit.chroma === undefined ? [] : colour),
    ["orientation", `${count(fit.orientation)}°`],
    ["cycles a pixel", fixed(fit.peak_frequency)],
    ["phase", `${count((fit.phase * 180) / Math.PI)}°`],
    ["σ across, along", `${fixed(fit.sigma_across, 1)}, ${fixed(fit.sigma_along, 1)}`],
    ["centre x, y", `${fixed(fit.x, 1)}, ${fixed(fit.y, 1)}`],
  ];
}
