import { lineChart } from "../shared/charts.js";
import { stats } from "../shared/dom.js";
import { count, fixed } from "../shared/format.js";
import { patternOf } from "../shared/gabor-colour.js";
import {
  circularVariance,
  halfWidth,
  measureTuning,
  ORIENTATIONS,
} from "../shared/gabor-tuning.js";

/**
 * How a unit's filter answers to gratings of its best frequency and colour.
 * @param {import("./panel.js").Panel} panel
 * @param {import("./runs.js").TiledRun} run
 * @param {number} checkpoint
 * @param {number} unit
 */
export function showTuning(panel, { tiles, shape }, checkpoint, unit) {
  const pattern = patternOf(tiles.unitAt("filters", checkpoint, unit), shape);
  const { curve } = measureTuning(pattern, shape[0]);
  lineChart(panel.part("tuning-curve"), {
    series: [{ x: [...ORIENTATIONS, 180], y: [...curve, curve[0]] }],
    x: { label: "orientation of a grating, °", ticks: [0, 45, 90, 135, 180] },
    y: { label: "its filter's linear response", domain: [0, 1], ticks: 2 },
    height: 130,
  });
  const width = halfWidth(curve);
  panel.part("tuning-stats").replaceChildren(
    stats([
      ["half-width", width > 90 ? "untuned" : `${count(width)}°`],
      ["circular variance", fixed(circularVariance(curve))],
    ]),
  );
}
