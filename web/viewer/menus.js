import { element } from "../shared/dom.js";

/** @typedef {[order: string | number | boolean | null, text: string]} Cell */
/** @typedef {{name: string, file: string, cells: Cell[], choices: Cell[], inMenus: boolean}} Entry */
/** @typedef {{shown: string, menus: string[], columns: {label: string, numeric: boolean, minor: boolean}[], runs: Entry[]}} Catalogue */

/**
 * @param {Cell} a
 * @param {Cell} b
 */
export function compareCells([a], [b]) {
  if (typeof a === "string" || typeof b === "string") {
    return String(a).localeCompare(String(b), "en", { numeric: true });
  }
  return Number(a) - Number(b);
}

/** Cascading menus: each offers only what was run, given the menus before it. */
export class Menus {
  #runs;
  #selects;
  /** @type {Entry} */
  #entry;
  /** @type {string[]} What the reader asked for, which outlasts a run that could not give it. */
  #wishes = [];

  /**
   * @param {HTMLElement} container
   * @param {Catalogue} catalogue
   * @param {(name: string) => void} onChoose
   */
  constructor(container, { menus, runs, shown }, onChoose) {
    this.#runs = runs.filter(({ inMenus }) => inMenus);
    this.#selects = menus.map((label, level) => {
      const select = element("select");
      select.addEventListener("change", () => {
        this.#wishes[level] = select.value;
        const before = textsOf(this.#entry).slice(0, level);
        this.#entry = this.#nearest([...before, ...this.#wishes.slice(level)]);
        onChoose(this.#entry.name);
      });
      container.append(element("label", { class: "field" }, label, select));
      return select;
    });
    container.hidden = menus.length === 0;
    this.#entry = runs.find(({ name }) => name === shown) ?? runs[0];
    this.#wishes = textsOf(this.#entry);
  }

  /** @param {Entry | undefined} entry none leaves the menus blank */
  show(entry) {
    if (entry && entry !== this.#entry) [this.#entry, this.#wishes] = [entry, textsOf(entry)];
    let runs = [...this.#runs, this.#entry];
    this.#selects.forEach((select, level) => {
      const cells = runs.map(({ choices }) => choices[level]);
      const texts = new Set(cells.sort(compareCells).map(([, text]) => text));
      const own = this.#entry.choices[level][1];
      select.replaceChildren(...[...texts].map((text) => new Option(text, text)));
      select.value = own;
      if (!entry) select.selectedIndex = -1;
      runs = runs.filter(({ choices }) => choices[level][1] === own);
    });
  }

  /** The run in the menus that is most like the one on show. */
  get likest() {
    return this.#nearest(textsOf(this.#entry)).name;
  }

  /** @param {string[]} texts one for each menu; the earlier ones matter more */
  #nearest(texts) {
    let runs = this.#runs;
    texts.forEach((text, level) => {
      const same = runs.filter(({ choices }) => choices[level][1] === text);
      if (same.length) runs = same;
    });
    return runs[0];
  }
}

/** @param {Entry} entry */
const textsOf = ({ choices }) => choices.map(([, text]) => text);
