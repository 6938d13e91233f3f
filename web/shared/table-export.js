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
  // Small print beside a value, such as its range over seeds, gets a column of its own.
  const hasAside = (/** @type {number} */ column) =>
    lines.some((cells) => cells[column]?.matches("td:has(small)"));
  const rows = lines.map((cells, row) =>
    cells.flatMap((cell, column) => {
      const [value, aside] = textsOf(cell);
      const beside = hasAside(column) ? [field(row ? aside : `${value}, beside it`)] : [];
      return [field(value, cell.matches("td")), ...beside, ...Array(cell.colSpan - 1).fill("")];
    }),
  );
  // Without the mark, Excel does not read the file as UTF-8.
  return `\uFEFF${rows.map((fields) => `${fields.join(",")}\r\n`).join("")}`;
}

/** @param {HTMLTableCellElement} cell */
function textsOf(cell) {
  const copy = /** @type {HTMLElement} */ (cell.cloneNode(true));
  for (const power of copy.querySelectorAll("sup")) power.prepend("^");
  const aside = cell.matches("td") ? copy.querySelector("small") : null;
  aside?.remove();
  return [copy, aside].map((part) => part?.textContent.replace(/\s+/g, " ").trim() ?? "");
}

/** @param {string} text */
function field(text, mayBeNumber = false) {
  if (text === "–") return "";
  if (mayBeNumber && NUMBER.test(text)) {
    return text.replaceAll(",", "").replaceAll("−", "-");
  }
  return `"${NOT_TAKEN_FOR_TEXT.test(text) ? "'" : ""}${text.replaceAll('"', '""')}"`;
}
