// Tiles enlarged, beside the Gabors that were fitted to them.
import { element } from "../shared/dom.js";
import { fixed } from "../shared/format.js";
import { renderGabor } from "../shared/gabor-function.js";
import { tileCanvas } from "../shared/tiles.js";

const AT_EACH_END = 8;

/**
 * The first and the last units of a run.
 * @param {import("./panel.js").Panel} panel
 * @param {import("./runs.js").Run} run
 */
export function showFits(panel, run) {
  const { tiles, shape, steps, fits } = run;
  panel.part("fits").hidden = !tiles;
  if (!tiles) return;
  const column = (/** @type {number} */ unit) =>
    element(
      "div",
      {},
      tileCanvas(tiles.unitAt("basis", steps.length - 1, unit), shape, `Unit ${unit + 1}`),
      tileCanvas(renderGabor(fits[unit], shape), shape, "Its fit"),
      fixed(fits[unit].r2),
    );
  const units = [...fits.keys()];
  const count = Math.min(AT_EACH_END, Math.ceil(units.length / 2));
  panel.part("first").replaceChildren(...units.slice(0, count).map(column));
  panel.part("last").replaceChildren(...units.slice(-count).map(column));
}
