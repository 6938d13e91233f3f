import { stats } from "../shared/dom.js";
import { fixed, percent } from "../shared/format.js";
import { projectionChart } from "../shared/histogram.js";

/**
 * The histogram of one unit's responses, in the runs that keep them.
 * @param {import("./panel.js").Panel} panel
 * @param {import("./runs.js").Run} run
 * @param {number} unit
 */
export function showProjection(panel, { projections, units }, unit) {
  panel.part("projection").hidden = !projections;
  if (!projections) return;
  const { counts, limit, patches, whitened, contrast, reach } = projections;
  const measure = (/** @type {string} */ name) => /** @type {number | null} */ (units[name][unit]);
  const deviation = Math.sqrt(measure("variance") ?? 1);
  const binWidth = (2 * limit) / counts[unit].length;

  /** @param {number} standardised */
  function G(standardised) {
    const place = ((standardised * deviation + reach) / (2 * reach)) * (contrast.length - 1);
    const below = Math.max(0, Math.min(Math.floor(place), contrast.length - 2));
    const [low, high] = [contrast[below] ?? NaN, contrast[below + 1] ?? NaN];
    return low + (place - below) * (high - low);
  }

  projectionChart(panel.part("histogram"), {
    density: counts[unit].map((count) => count / patches / binWidth),
    limit,
    logY: panel.part("log", HTMLInputElement).checked,
    G,
    xLabel: whitened ? "u = w·z" : "u ÷ its standard deviation",
    height: 190,
  });
  panel.part("projection-stats").replaceChildren(
    stats([
      ["E[G]", fixed(measure("expected_contrast"), 3)],
      [whitened ? "if Gaussian" : "if unit Gaussian", fixed(projections.gaussianContrast, 3)],
      ["mass beyond 3", percent(measure("tail_mass"), 2)],
      ["if Gaussian", percent(projections.gaussianTailMass, 2)],
    ]),
  );
}
