import { element } from "../shared/dom.js";
import { href } from "./address.js";
import { compareCells } from "./menus.js";

/** @typedef {import("./menus.js").Cell} Cell */

/** The sortable table of a method's runs. */
export class Variants {
  #body = element("tbody");
  #table;
  #rows;
  #headings;

  /**
   * @param {HTMLElement} table
   * @param {import("./menus.js").Catalogue} catalogue
   * @param {string} tab
   * @param {(name: string) => void} onChoose
   */
  constructor(table, { columns, runs }, tab, onChoose) {
    this.#table = table;
    const classes = (/** @type {{numeric: boolean, minor: boolean}} */ { numeric, minor }) => ({
      class: `${numeric ? "number" : ""} ${minor ? "minor" : ""}`,
    });
    this.#headings = [{ label: "run", numeric: false, minor: false }, ...columns].map(
      (column, index) => {
        const button = element("button", { type: "button" }, column.label);
        button.addEventListener("click", () => this.#sort(index));
        return element("th", classes(column), button);
      },
    );
    this.#rows = runs.map(({ name, cells, inMenus }) => {
      const link = element("a", { href: href({ tab, settings: { run: name } }) }, name);
      const row = element(
        "tr",
        {},
        element("th", { scope: "row" }, link),
        ...cells.map(([, text], index) => element("td", classes(columns[index]), text)),
      );
      row.addEventListener("click", (event) => {
        if (event.ctrlKey || event.metaKey || event.shiftKey) return;
        event.preventDefault();
        onChoose(name);
      });
      return {
        row,
        name,
        inMenus,
        cells: /** @type {Cell[]} */ ([[name, name], ...cells]),
      };
    });
    this.#body.append(...this.#rows.map(({ row }) => row));
    table.append(element("thead", {}, element("tr", {}, ...this.#headings)), this.#body);
  }

  /**
   * @param {string} current
   * @param {boolean} listAll whether to list the runs that have no tiles
   */
  show(current, listAll) {
    const isInMenus = this.#rows.some(({ name, inMenus }) => name === current && inMenus);
    this.#table.classList.toggle("brief", isInMenus && !listAll);
    for (const { row, name, inMenus } of this.#rows) {
      row.ariaCurrent = name === current ? "true" : null;
      row.hidden = !(inMenus || listAll || name === current);
    }
  }

  /** @param {number} column */
  #sort(column) {
    const sign = this.#headings[column].ariaSort === "ascending" ? -1 : 1;
    for (const heading of this.#headings) heading.ariaSort = null;
    this.#headings[column].ariaSort = sign > 0 ? "ascending" : "descending";
    this.#rows.sort(({ cells: { [column]: a } }, { cells: { [column]: b } }) => {
      const missing = Number(a[0] === null) - Number(b[0] === null);
      return missing || sign * compareCells(a, b);
    });
    this.#body.append(...this.#rows.map(({ row }) => row));
  }
}
