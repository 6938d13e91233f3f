import { element } from "../shared/dom.js";

/** @typedef {[order: string | number | boolean | null, text: string]} Cell */
/** @typedef {{name: string, file: string, cells: Cell[], choices: Cell[] | null}} Entry */
/** @typedef {{shown: string, menus: string[], columns: {label: string, numeric: boolean, minor: boolean}[], runs: Entry[]}} Catalogue */

/**
 * @param {Cell} a
 * @param {Cell} b
 */
export function compareCells([a], [b]) {
  if (typeof a === "string" && typeof b === "string")
    return a.localeCompare(b, "en", { numeric: true });
  return Number(a) - Number(b);
}

/** Cascading menus: each offers only what was run, given the menus before it. */
export class Menus {
  #runs;
  #selects;
  /** @type {Cell[]} */
  #choices;

  /**
   * @param {HTMLElement} container
   * @param {Catalogue} catalogue
   * @param {(name: string) => void} onChoose
   */
  constructor(container, { menus, runs, shown }, onChoose) {
    this.#runs = runs.flatMap(({ name, choices }) => (choices ? [{ name, choices }] : []));
    this.#choices = this.#runs.find(({ name }) => name === shown)?.choices ?? [];
    this.#selects = menus.map((label, level) => {
      const select = element("select");
      select.addEventListener("change", () => onChoose(this.#nearest(level, select.value)));
      container.append(element("label", { class: "field" }, label, select));
      return select;
    });
    container.hidden = menus.length === 0;
  }

  /** @param {Entry | undefined} entry one that is in no menu leaves them all blank */
  show(entry) {
    this.#choices = entry?.choices ?? this.#choices;
    this.#selects.forEach((select, level) => {
      const cells = this.#within(level).map(({ choices }) => choices[level]);
      const texts = new Set(cells.sort(compareCells).map(([, text]) => text));
      select.replaceChildren(...[...texts].map((text) => new Option(text, text)));
      select.value = this.#choices[level][1];
      if (!entry?.choices) select.selectedIndex = -1;
    });
  }

  /**
   * The runs that agree with the menus before this one.
   * @param {number} level
   */
  #within(level) {
    const before = this.#choices.slice(0, level);
    return this.#runs.filter(({ choices }) =>
      before.every(([, text], i) => choices[i][1] === text),
    );
  }

  /**
   * The run with this choice that keeps the later menus as they are, as far as one can.
   * @param {number} level
   * @param {string} text
   */
  #nearest(level, text) {
    let runs = this.#within(level).filter(({ choices }) => choices[level][1] === text);
    for (let later = level + 1; later < this.#choices.length; later++) {
      const same = runs.filter(({ choices }) => choices[later][1] === this.#choices[later][1]);
      if (same.length) runs = same;
    }
    return runs[0].name;
  }
}
