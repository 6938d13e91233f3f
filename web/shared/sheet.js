import { element } from "./dom.js";
import { sideOf, valuesIn } from "./shape.js";
import { GAP, inOrder, paintTiles } from "./tiles.js";

let sheetsMade = 0;

/** A sheet of tiles, one of which can be chosen by pointer or by the arrow keys. */
export class TileSheet {
  canvas = element("canvas", { class: "pixels", "aria-hidden": "true" });
  columns = 1;
  /** @type {number[] | null} The tile at each place, from the next `draw`. */
  order = null;
  /** @type {number | null} The place from which tiles are paler, from the next `draw`. */
  veiledFrom = null;
  /** @type {unknown[]} */
  #layout = [];
  #id = `sheet-${sheetsMade++}`;
  #list;
  /** @type {number | null} */
  #selected = null;
  /** @type {number | null} */
  #active = null;

  /**
   * @param {HTMLElement} container
   * @param {{label: string, onSelect: (tile: number | null) => void}} options `onSelect` is told
   *   what the user chose (null on Escape), and answers by setting `selected`
   */
  constructor(container, { label, onSelect }) {
    this.#list = element("div", { role: "listbox", tabindex: 0, "aria-label": label });
    container.classList.add("sheet");
    container.replaceChildren(this.canvas, this.#list);
    this.#list.addEventListener("click", ({ target }) => {
      const place = [...this.#list.children].indexOf(/** @type {Element} */ (target));
      if (place >= 0) onSelect(this.#tileAt(place));
    });
    this.#list.addEventListener("keydown", (event) => {
      const place = event.key === "Escape" ? null : this.#reachedBy(event.key);
      if (place === undefined || event.altKey || event.metaKey) return;
      event.preventDefault();
      onSelect(place === null ? null : this.#tileAt(place));
    });
  }

  /**
   * @param {Float32Array | Float64Array} tiles one after another; all zero where not yet begun
   * @param {import("./shape.js").Shape} shape
   * @param {number} [columns] by default, what makes the sheet square
   */
  draw(tiles, shape, columns = Math.ceil(Math.sqrt(tiles.length / valuesIn(shape))) || 1) {
    const count = tiles.length / valuesIn(shape);
    paintTiles(this.canvas, this.order ? inOrder(tiles, this.order) : tiles, shape, columns);
    this.columns = columns;
    this.#list.style.setProperty("--columns", String(columns));
    this.#list.style.setProperty("--gap", `${(100 * GAP) / (sideOf(shape) + GAP)}%`);
    const layout = [count, this.order, this.veiledFrom];
    if (layout.every((value, i) => value === this.#layout[i])) return;
    this.#layout = layout;
    const options = Array.from({ length: count }, (_, place) =>
      element("div", {
        role: "option",
        id: `${this.#id}-${place}`,
        class: place >= (this.veiledFrom ?? count) ? "veiled" : "",
        "aria-label": `Unit ${this.#tileAt(place) + 1}`,
      }),
    );
    this.#list.replaceChildren(...options);
    this.selected = this.#selected;
    this.active = this.#active;
  }

  /** The tile with the blue frame. */
  get selected() {
    return this.#selected;
  }

  set selected(tile) {
    this.#option(this.#selected)?.removeAttribute("aria-selected");
    this.#selected = tile;
    const option = this.#option(tile);
    option?.setAttribute("aria-selected", "true");
    if (option) this.#list.setAttribute("aria-activedescendant", option.id);
    else this.#list.removeAttribute("aria-activedescendant");
  }

  /** The tile with the red frame, which is still learning. */
  get active() {
    return this.#active;
  }

  set active(tile) {
    this.#option(this.#active)?.classList.remove("active");
    this.#active = tile;
    this.#option(tile)?.classList.add("active");
  }

  /** @param {number | null} tile */
  #option(tile) {
    return tile === null ? undefined : this.#list.children[this.#placeOf(tile)];
  }

  /** @param {number} place */
  #tileAt(place) {
    return this.order?.[place] ?? place;
  }

  /** @param {number} tile */
  #placeOf(tile) {
    return this.order?.indexOf(tile) ?? tile;
  }

  /** @param {string} key */
  #reachedBy(key) {
    const last = this.#list.children.length - 1;
    if (last < 0) return undefined;
    const { columns } = this;
    const move = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[key];
    const from = this.#selected === null ? null : this.#placeOf(this.#selected);
    if (move === undefined) return { Home: 0, End: last, Enter: from ?? 0, " ": from ?? 0 }[key];
    if (from === null) return 0;
    return from + move < 0 || from + move > last ? from : from + move;
  }
}
