import { element, stats } from "../shared/dom.js";
import { count, fixed, significant } from "../shared/format.js";
import { isGabor, isLocalised, renderGabor } from "../shared/gabor.js";
import { paintTiles, tileCanvas } from "../shared/tiles.js";
import { portrait } from "./fits.js";
import { fitsOf } from "./runs.js";

/** @typedef {import("./runs.js").Run} Run */
/** @typedef {import("./stage.js").Moment} Moment */

const HISTORY_FRAMES = 8;

/** The chosen unit: enlarged, with its fit, its measures and its history. */
export class UnitPanel {
  /** @type {Record<string, import("./method-tab.js").Term>} What to call each measure. */
  terms = {};
  #panel;
  #onTravel;
  /** @type {[Run, number, string] | []} */
  #shown = [];

  /**
   * @param {import("./panel.js").Panel} panel
   * @param {(checkpoint: number) => void} onTravel
   */
  constructor(panel, onTravel) {
    this.#panel = panel;
    this.#onTravel = onTravel;
  }

  /**
   * @param {Run} run
   * @param {number} unit
   * @param {Moment} moment
   */
  show(run, unit, moment) {
    this.#panel.part("unit").hidden = !run.tiles;
    if (!run.tiles) return;
    const { view, checkpoint } = moment;
    const tileAt = run.tiles.unitAt.bind(run.tiles, view);
    if ([run, unit, view].some((value, i) => value !== this.#shown[i])) {
      this.#shown = [run, unit, view];
      this.#describe(run, unit);
      const tiles = moment.hasHistory ? run.steps.map((_, time) => tileAt(time, unit)) : [];
      this.#showHistory(run, tiles);
    }
    const enlarged = /** @type {HTMLCanvasElement} */ (
      this.#panel.part("portraits").querySelector("canvas")
    );
    paintTiles(enlarged, tileAt(checkpoint, unit), run.size);
  }

  /**
   * @param {Run} run
   * @param {number} unit
   */
  #describe(run, unit) {
    const { size } = run;
    const fit = fitsOf(run)[unit];
    const kind = isLocalised(fit, size)
      ? "a localised Gabor"
      : isGabor(fit)
        ? "a Gabor"
        : "not a Gabor";
    this.#panel.part("unit-title").replaceChildren(`Unit ${unit + 1} `, element("small", {}, kind));
    this.#panel
      .part("portraits")
      .replaceChildren(
        portrait(new Float32Array(size * size), size, "as on the sheet"),
        portrait(renderGabor(fit, size), size, "its final fit"),
      );
    this.#panel
      .part("parameters")
      .replaceChildren(
        stats([
          ["R²", fixed(fit.r2)],
          ["orientation", `${count(fit.orientation)}°`],
          ["cycles a pixel", fixed(fit.frequency)],
          ["phase", `${count((fit.phase * 180) / Math.PI)}°`],
          ["σ across, along", `${fixed(fit.sigma_across, 1)}, ${fixed(fit.sigma_along, 1)}`],
          ["centre x, y", `${fixed(fit.x, 1)}, ${fixed(fit.y, 1)}`],
          ...this.#measures(run, unit),
        ]),
      );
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
  #showHistory({ steps, size }, tiles) {
    const differs = (/** @type {Float32Array} */ tile) =>
      tile.some((v, i) => v !== tiles.at(-1)?.[i]);
    const first = tiles.findIndex((tile) => tile.some(Boolean));
    const last = Math.max(first, tiles.findLastIndex(differs) + 1);
    const spaced = Array.from({ length: first < 0 ? 0 : HISTORY_FRAMES }, (_, frame) =>
      Math.round(first + ((last - first) * frame) / (HISTORY_FRAMES - 1)),
    );
    const frames = [...new Set(spaced)].map((time) => {
      const canvas = tileCanvas(tiles[time], size, "Go to step");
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
