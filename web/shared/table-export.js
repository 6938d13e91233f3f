// Tables as CSV that a spreadsheet reads as the page prints it.
import { download, fileName, saveButton } from "./download.js";

const NUMBER = /^[−-]?\d{1,3}(,?\d{3})*(\.\d+)?(e[−+-]?\d+)?%?$/;
// A spreadsheet would run the first few as formulas, and make a number or a date of the rest.
const NOT_TAKEN_FOR_TEXT = /^([=+@-]|[\d.][\d.,:/eE+%-]*$)/;

/**
 * Puts a button under each table, which saves the rows and columns that are then on show.
 * @param {ParentNode} root
 */
export function offerTables(root) {
  for (const table of root.querySelectorAll("table")) {
    const frame = table.closest(".scroll") ?? table;
    const name = `${fileName(frame.ariaLabel ?? "table")}.csv`;
    frame.after(saveButton("CSV", () => download(name, new Blob([csvOf(table)]))));
  }
}

/** @param {HTMLTableElement} table */
function csvOf(table) {
  const isShown = (/** @type {HTMLElement} */ part) => part.checkVisibility();
  const lines = [...table.rows].filter(isShown).map((row) => [...row.cells].filter(isShown));
  // Without the mark, Excel does not read the file as UTF-8.
  return `\uFEFF${lines.map((cells) => `${cells.flatMap(fieldsOf).join(",")}\r\n`).join("")}`;
}

/** @param {HTMLTableCellElement} cell */
function fieldsOf(cell) {
  return [fieldOf(cell), ...Array(cell.colSpan - 1).fill("")];
}

/** @param {HTMLTableCellElement} cell */
function fieldOf(cell) {
  const copy = /** @type {HTMLElement} */ (cell.cloneNode(true));
  for (const power of copy.querySelectorAll("sup")) power.prepend("^");
  const text = copy.textContent.replace(/\s+/g, " ").trim();
  if (text === "–") return "";
  if (cell.tagName === "TD" && NUMBER.test(text)) {
    return text.replaceAll(",", "").replaceAll("−", "-");
  }
  return `"${NOT_TAKEN_FOR_TEXT.test(text) ? "'" : ""}${text.replaceAll('"', '""')}"`;
}
