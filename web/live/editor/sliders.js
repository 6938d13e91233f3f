// A slider for each parameter of an objective, which rewrites its value in the text.
import { element } from "../../shared/dom.js";

/** @typedef {{name: string, value: number, min: number, max: number, step: number}} Parameter */
/** @typedef {Pick<import("./functions.js").Objective, "parameters" | "pieces">} Parameters */

/** A slider has a hundred stops besides the one that it is at. */
const MOST_NEARBY = 100;

export class Sliders {
  element = element("div", { class: "editor-sliders" });
  /** @type {string[]} */
  #pieces = [];
  /** @type {Parameter[]} */
  #parameters = [];
  #isBusy = false;
  #hasMoved = false;
  #steer;

  /** @param {(text: string) => Promise<void>} steer is not called again until it has finished */
  constructor(steer) {
    this.#steer = steer;
  }

  /** @param {Parameters} parameters */
  show({ parameters, pieces }) {
    this.#pieces = [...pieces];
    this.#parameters = parameters;
    this.element.inert = false;
    this.element.replaceChildren(...parameters.map((p, index) => this.#slider(p, 2 * index + 1)));
  }

  /** The texts that a move of one slider would give, the shortest moves first. */
  nearbyTexts() {
    const inputs = this.element.querySelectorAll("input");
    const texts = [];
    for (let stops = 1; stops <= MOST_NEARBY && texts.length < MOST_NEARBY; stops++) {
      for (const [index, { min, max, step }] of this.#parameters.entries()) {
        for (const side of [stops, -stops]) {
          const value = Number(
            spell((Math.round(inputs[index].valueAsNumber / step) + side) * step),
          );
          if (value < min || value > max) continue;
          texts.push(this.#pieces.with(2 * index + 1, spell(value)).join(""));
        }
      }
    }
    return texts;
  }

  /** The text has changed in another way, so until `show` no slider may overwrite it. */
  letGo() {
    this.#hasMoved = false;
    this.element.inert = true;
  }

  /**
   * @param {Parameter} parameter
   * @param {number} piece
   */
  #slider({ name, value, min, max, step }, piece) {
    const input = element("input", { type: "range", min, max, step, "aria-label": name });
    input.valueAsNumber = value;
    const shown = element("span");
    const show = (/** @type {number} */ number) => {
      shown.textContent = ` = ${Number(number.toPrecision(4))}`.replace("-", "−");
    };
    show(value);
    input.addEventListener("input", () => {
      show(input.valueAsNumber);
      this.#pieces[piece] = spell(input.valueAsNumber);
      this.#follow();
    });
    return element("label", {}, element("span", {}, element("i", {}, name), shown), input);
  }

  /** Values that pass while one is being checked are skipped, but never the last. */
  async #follow() {
    this.#hasMoved = true;
    if (this.#isBusy) return;
    this.#isBusy = true;
    try {
      while (this.#hasMoved) {
        this.#hasMoved = false;
        await this.#steer(this.#pieces.join(""));
      }
    } finally {
      this.#isBusy = false;
    }
  }
}

/** @param {number} value */
const spell = (value) => String(Number(value.toPrecision(12)));
