// Three plots on one axis, which show where a unit's objective comes from: p(u), G(u), p(u)·G(u).

import { gridY, line, rectY, ruleY } from "@observablehq/plot";
import { chart, placeable } from "../../shared/charts.js";
import { significant } from "../../shared/format.js";
import { gaussianDensity } from "../../shared/histogram.js";
import { drawLater } from "../chores.js";
import { BIN_WIDTH, BINS } from "../maths/statistics.js";

const LIMIT = 8 + BIN_WIDTH / 2;
const LOG_FLOOR = 1e-5;
/** @type {import("@observablehq/plot").ScaleOptions} */
const LOG_AXIS = { type: "log", ticks: [1e-4, 1e-3, 0.01, 0.1, 1], tickFormat: "~g" };
/** @type {import("@observablehq/plot").ScaleOptions} */
const LINEAR_AXIS = { ticks: 4, tickFormat: (value) => significant(value) };
const GRID = Array.from({ length: 321 }, (_, i) => i / 20 - 8);
const DASHED = { stroke: "var(--ink)", strokeDasharray: "4 3" };

/**
 * @param {HTMLElement[]} panels For the density; and if they are given, for G and the product.
 * @param {import("../maths/statistics.js").Distribution} distribution
 * @param {(u: number) => number} G
 * @param {{logY: boolean, axis: string}} options
 */
export function drawUnitPlots(panels, { density, integrand, sigma, objective }, G, { logY, axis }) {
  const floor = logY ? LOG_FLOOR : 0;
  const curve = (/** @type {(x: number) => number} */ f) =>
    GRID.map((x) => [x, placeable(f(x), {})]);
  const plots = [
    {
      y: { label: "density p(u)", ...(logY ? LOG_AXIS : LINEAR_AXIS) },
      marks: [
        bars(density, floor, "var(--series-1)"),
        line(
          curve(gaussianDensity).filter(([, value]) => value >= floor),
          DASHED,
        ),
      ],
    },
    {
      y: { label: "G(u)", ...LINEAR_AXIS },
      marks: [
        line(
          curve((x) => G(sigma * x)),
          { stroke: "var(--series-2)", strokeWidth: 1.75 },
        ),
      ],
    },
    {
      y: {
        label: `p(u)·G(u), of area ${significant(objective)}${beyond(integrand, objective)}`,
        ...LINEAR_AXIS,
      },
      marks: [
        bars(integrand, 0, "var(--series-3)"),
        line(
          curve((x) => gaussianDensity(x) * G(sigma * x)),
          DASHED,
        ),
        ruleY([0], { strokeOpacity: 0.5 }),
      ],
    },
  ];
  panels.forEach((panel, index) => {
    const { y, marks } = plots[index];
    const isLast = index === panels.length - 1;
    const options = {
      height: isLast ? 146 : 134,
      marginBottom: isLast ? 38 : 26,
      x: { domain: [-LIMIT, LIMIT], label: isLast ? axis : null },
      y,
      marks: [gridY({ ticks: y.ticks }), marks],
    };
    drawLater(panel, () => chart(panel, `${y.label} against ${axis}`, options));
  });
}

/**
 * The bins that lie within the plot and are not empty.
 * @param {Float64Array} values
 */
function binsOf(values) {
  const bins = Array.from(values, (value, bin) => ({ value, from: (bin - BINS / 2) * BIN_WIDTH }));
  return bins.filter(
    ({ value, from }) => from >= -LIMIT && from < LIMIT && value !== 0 && Number.isFinite(value),
  );
}

/**
 * @param {Float64Array} values
 * @param {number} base
 * @param {string} fill
 */
function bars(values, base, fill) {
  const x2 = (/** @type {{from: number}} */ { from }) => from + BIN_WIDTH;
  return rectY(binsOf(values), { x1: "from", x2, y1: base, y2: "value", fill, fillOpacity: 0.6 });
}

/**
 * A steep G can earn much of its mean from a few patches that lie off the plot.
 * @param {Float64Array} integrand
 * @param {number} objective
 */
function beyond(integrand, objective) {
  const rest = binsOf(integrand).reduce((left, { value }) => left - value * BIN_WIDTH, objective);
  return Math.abs(rest) > Math.abs(objective) / 50 ? ` (${significant(rest, 2)} off the plot)` : "";
}
