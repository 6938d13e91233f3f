// Tiles enlarged, beside the Gabors that were fitted to them.
import { element } from "../shared/dom.js";
import { fixed } from "../shared/format.js";
import { renderGabor } from "../shared/gabor.js";
import { tileCanvas } from "../shared/tiles.js";
import { fitsOf } from "./runs.js";

const AT_EACH_END = 8;

/**
 * @param {Float32Array} tile
 * @param {number} size
 * @param {string} caption
 */
export function portrait(tile, size, caption) {
  return element(
    "div",
    {},
    tileCanvas(tile, size, caption),
    element("span", { "aria-hidden": "true" }, caption),
  );
}

/**
 * The first and the last units of a run.
 * @param {import("./panel.js").Panel} panel
 * @param {import("./runs.js").Run} run
 */
export function showFits(panel, run) {
  const { tiles, size, steps } = run;
  panel.part("fits").hidden = !tiles;
  if (!tiles) return;
  const fits = fitsOf(run);
  const column = (/** @type {number} */ unit) =>
    element(
      "div",
      {},
      tileCanvas(tiles.unitAt("basis", steps.length - 1, unit), size, `Unit ${unit + 1}`),
      tileCanvas(renderGabor(fits[unit], size), size, "Its fit"),
      fixed(fits[unit].r2),
    );
  const units = [...fits.keys()];
  const count = Math.min(AT_EACH_END, Math.ceil(units.length / 2));
  panel.part("first").replaceChildren(...units.slice(0, count).map(column));
  panel.part("last").replaceChildren(...units.slice(-count).map(column));
}
