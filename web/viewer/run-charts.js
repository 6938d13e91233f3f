// A chart for each curve of a run, and for each measure of its units.
import { lineChart } from "../shared/charts.js";
import { element } from "../shared/dom.js";

/** @typedef {import("./method-tab.js").Term} Term */
/** @typedef {(number | null)[]} Values */

const FEW_POINTS = 20;

/**
 * The small chart beside the slider.
 * @param {HTMLElement} container
 * @param {import("./runs.js").Run} run
 */
export function showEmergence(container, run) {
  const series = overTime(run, run.curves.median_r2 ?? []);
  container.hidden = series.x.length < 2;
  lineChart(container, {
    series: [series],
    x: timeAxis(run),
    y: { label: "median R² of the basis", domain: [0, 1], ticks: 2, clamp: true },
    height: 125,
  });
}

/**
 * @param {HTMLElement} container
 * @param {import("./runs.js").Run} run
 * @param {import("./method-tab.js").Method} method
 * @returns {HTMLElement[]} the charts over time
 */
export function showRunCharts(container, run, method) {
  container.replaceChildren();
  const curves = worthDrawing(run.curves, method.curves).map(([name, values]) =>
    addChart(container, name, method.curves[name], overTime(run, values), timeAxis(run)),
  );
  const order = `units, in the order ${run.order}`;
  for (const [name, y] of worthDrawing(
    { r2: run.fits.map(({ r2 }) => r2), ...run.units },
    method.units,
  )) {
    const series = { x: y.map((_, unit) => unit + 1), y, dots: true, line: false };
    addChart(container, name, method.units[name], series, { label: order });
  }
  return curves;
}

/**
 * @param {import("./runs.js").Run} run
 * @param {Values} values
 */
function overTime({ steps }, values) {
  const measured = [...values.keys()].filter((time) => values[time] !== null);
  return {
    x: measured.map((time) => steps[time]),
    y: measured.map((time) => values[time]),
    dots: measured.length < FEW_POINTS,
  };
}

/**
 * The whole run, so that the cursor always has a place on it.
 * @param {import("./runs.js").Run} run
 * @returns {import("../shared/charts.js").Axis}
 */
function timeAxis({ steps, timeLabel }) {
  return { label: timeLabel, type: "log", domain: [steps.find(Boolean), steps.at(-1)] };
}

/**
 * The measures that vary, in the glossary's order and then the others.
 * @param {Record<string, (number | boolean | null)[]>} measures
 * @param {Record<string, Term>} terms
 * @returns {[string, Values][]}
 */
function worthDrawing(measures, terms) {
  return Object.keys({ ...terms, ...measures })
    .filter((name) => name in measures && !terms[name]?.hidden && terms[name]?.chart !== false)
    .filter((name) => new Set(measures[name].filter((value) => value !== null)).size > 1)
    .map((name) => [name, measures[name].map((value) => (value === null ? null : Number(value)))]);
}

/**
 * @param {HTMLElement} container
 * @param {string} name
 * @param {Term | undefined} term
 * @param {import("../shared/charts.js").Series} series
 * @param {import("../shared/charts.js").Axis} x
 */
function addChart(container, name, term, series, x) {
  const { label = name, title = name, caption = "", range, log } = term ?? {};
  const place = element("div");
  const words = element("figcaption", {}, element("b", {}, title), ` ${caption}`);
  container.append(element("figure", {}, place, words));
  const values = Array.from(series.y).filter((value) => value !== null);
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const type = log && least > 0 && most > 10 * least ? "log" : "linear";
  const domain = range && [Math.min(range[0], least), Math.max(range[1], most)];
  lineChart(place, { series: [series], x, y: { label, type, domain, nice: !range }, height: 190 });
  return place;
}
