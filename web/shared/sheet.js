import { element } from "./dom.js";
import { GAP, paintTiles } from "./tiles.js";

let sheetsMade = 0;

/** A sheet of tiles, one of which can be chosen by pointer or by the arrow keys. */
export class TileSheet {
  canvas = element("canvas", { class: "pixels", "aria-hidden": "true" });
  columns = 1;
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
      const tile = [...this.#list.children].indexOf(/** @type {Element} */ (target));
      if (tile >= 0) onSelect(tile);
    });
    this.#list.addEventListener("keydown", (event) => {
      const tile = event.key === "Escape" ? null : this.#reachedBy(event.key);
      if (tile === undefined || event.altKey || event.metaKey) return;
      event.preventDefault();
      onSelect(tile);
    });
  }

  /**
   * @param {Float32Array | Float64Array} tiles one after another; all zero where not yet begun
   * @param {number} size pixels along a tile's side
   * @param {number} [columns] by default, what makes the sheet square
   */
  draw(tiles, size, columns = Math.ceil(Math.sqrt(tiles.length / size ** 2)) || 1) {
    const count = tiles.length / size ** 2;
    paintTiles(this.canvas, tiles, size, columns);
    this.columns = columns;
    this.#list.style.setProperty("--columns", String(columns));
    this.#list.style.setProperty("--gap", `${(100 * GAP) / (size + GAP)}%`);
    if (this.#list.children.length === count) return;
    const options = Array.from({ length: count }, (_, tile) =>
      element("div", {
        role: "option",
        id: `${this.#id}-${tile}`,
        "aria-label": `Unit ${tile + 1}`,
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
    return tile === null ? undefined : this.#list.children[tile];
  }

  /** @param {string} key */
  #reachedBy(key) {
    const last = this.#list.children.length - 1;
    if (last < 0) return undefined;
    const { columns } = this;
    const move = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[key];
    if (move === undefined) {
      return { Home: 0, End: last, Enter: this.#selected ?? 0, " ": this.#selected ?? 0 }[key];
    }
    if (this.#selected === null) return 0;
    const tile = this.#selected + move;
    return tile < 0 || tile > last ? this.#selected : tile;
  }
}
