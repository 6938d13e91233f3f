import { isChromatic } from "../shared/gabor-colour.js";
import { RunTab } from "./run-tab.js";
import { sortedUnits } from "./sorting.js";

/**
 * The runs in colour, of whichever method, with their units sorted by colour.
 * @param {HTMLElement} element
 * @param {import("./address.js").Change} change
 */
export function colourTab(element, change) {
  /** @type {RunTab<{links: Record<string, string>}>} Each run links to its method's tab. */
  const tab = new RunTab(element, element.dataset.colour ?? "", change, {
    sort: "colour",
    firstUnit: ({ fits }) => sortedUnits(fits, "fit").find((unit) => isChromatic(fits[unit])) ?? -1,
    onRun(run, { links }) {
      tab.panel.part("name", HTMLAnchorElement).href = links[run.name];
      tab.panel.part("line").textContent = `${run.line} ${run.warning}`;
    },
  });
  return tab;
}
