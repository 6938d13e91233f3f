// Charts in the site's style, on Observable Plot. They follow their container's width and the theme.
import { dot, line, plot, ruleX, ruleY, text } from "@observablehq/plot";
import { downloadSvg } from "./chart-export.js";
import { element, find, shape } from "./dom.js";
import { saveButton } from "./download.js";
import { powerOfTen } from "./format.js";

/** @typedef {import("@observablehq/plot").PlotOptions} PlotOptions */
/** @typedef {import("@observablehq/plot").ScaleOptions} Axis */
/** @typedef {{label?: string, colour?: string, dashed?: boolean}} Key */
/** @typedef {Key & {x: ArrayLike<number>, y: ArrayLike<number | null>, dots?: boolean, line?: boolean}} Series */

/** @param {number} index */
export const seriesColour = (index) => `var(--series-${(index % 6) + 1})`;

/** @typedef {{width: number, draw: (width: number) => void, cursor?: number, mark?: () => void}} Drawn */
/** @type {WeakMap<Element, Drawn>} */
const drawn = new WeakMap();
const resizes = new ResizeObserver((entries) => {
  // In the next frame, because drawing changes the size that is being observed.
  requestAnimationFrame(() => {
    for (const { target } of entries) {
      if (target.isConnected) fit(target);
      else resizes.unobserve(target);
    }
  });
});

/** @param {Element} container */
function fit(container) {
  const state = drawn.get(container);
  const width = container.clientWidth;
  if (!state || !width || width === state.width) return;
  state.width = width;
  state.draw(width);
}

/**
 * Draws any Plot chart in a container, in place of what was there.
 * @param {HTMLElement} container
 * @param {string} label what the chart shows, for those who cannot see it
 * @param {PlotOptions | ((width: number) => PlotOptions)} options
 * @param {Key[]} [legend]
 */
export function chart(container, label, options, legend = []) {
  container.classList.add("chart");
  const keys = legend.map(({ label = "", colour, dashed }) => {
    const style = `border-top-color: ${colour}; border-top-style: ${dashed ? "dashed" : "solid"}`;
    return element("span", {}, element("i", { style }), label);
  });
  const draw = (/** @type {number} */ width) => {
    const own = typeof options === "function" ? options(width) : options;
    const svg = plot({
      width,
      height: 210,
      marginTop: 26,
      marginRight: 14,
      marginBottom: 38,
      marginLeft: 44,
      style: { font: "inherit" },
      ...own,
      x: { labelAnchor: "center", labelArrow: "none", tickSize: 4, ticks: width / 80, ...own.x },
      y: { labelArrow: "none", tickSize: 0, ticks: 5, ...own.y },
    });
    // Plot names every group of marks, which a screen reader would recite.
    for (const group of svg.querySelectorAll("[aria-label]")) group.removeAttribute("aria-label");
    svg.role = "img";
    svg.ariaLabel = label;
    // Clear of the label of an axis at the right.
    save.style.right = `${own.marginRight ?? 0}px`;
    container.replaceChildren(svg, save);
    if (keys.length) container.append(element("div", { class: "legend" }, ...keys));
    state.mark = cursorOn(svg, () => state.cursor);
    state.mark();
  };
  const save = saveButton("SVG", () => downloadSvg(find(container, "svg", SVGSVGElement), legend));
  /** @type {Drawn} */
  const state = { width: 0, draw };
  drawn.set(container, state);
  fit(container);
  resizes.observe(container);
}

/**
 * Moves a chart's cursor to a place on its x axis, without drawing the chart again.
 * @param {Element} container
 * @param {number} x
 */
export function moveCursor(container, x) {
  const state = drawn.get(container);
  if (!state) return;
  state.cursor = x;
  state.mark?.();
}

/**
 * @param {ReturnType<typeof plot>} svg
 * @param {() => number | undefined} place
 */
function cursorOn(svg, place) {
  /** @type {{line: Element, x: import("@observablehq/plot").Scale} | undefined} */
  let cursor;
  return () => {
    const at = place();
    if (at === undefined) return;
    if (!cursor) {
      const [x, y] = [svg.scale("x"), svg.scale("y")];
      if (!x || !y) return;
      const [y1, y2] = y.range ?? [];
      const look = { class: "cursor", stroke: "var(--series-2)", "stroke-width": 1.5 };
      cursor = { line: svg.appendChild(shape("line", { y1, y2, ...look })), x };
    }
    const [least, most] = cursor.x.domain ?? [];
    const pixel = cursor.x.apply(Math.max(least, Math.min(at, most)));
    cursor.line.setAttribute("transform", `translate(${pixel})`);
  };
}

/**
 * Lines or dots on shared axes. Series that have a label get a legend.
 * @param {HTMLElement} container
 * @param {object} options
 * @param {Series[]} options.series
 * @param {Axis} options.x a Plot scale: label, type ("log"), domain ...
 * @param {Axis} options.y
 * @param {{x?: number, y?: number, label?: string}[]} [options.rules] dashed reference lines
 * @param {number} [options.height]
 */
export function lineChart(container, { series, x, y, rules = [], height = 210 }) {
  const coloured = series.map((one, index) => ({ colour: seriesColour(index), ...one }));
  const marks = coloured.flatMap((one) => {
    const points = Array.from(one.x, (at, i) => [placeable(at, x), placeable(one.y[i], y)]);
    const stroke = { stroke: one.colour, strokeDasharray: one.dashed ? "5 4" : undefined };
    return [
      one.line === false ? null : line(points, { ...stroke, strokeWidth: 1.75 }),
      one.dots ? dot(points, { fill: one.colour, r: 2.25 }) : null,
    ];
  });
  chart(
    container,
    `${y.label} against ${x.label}`,
    {
      height,
      x,
      y: { grid: true, ...decades(y, series), ...y },
      marks: [rules.map(reference), marks],
    },
    coloured.filter((one) => one.label),
  );
}

/**
 * Ticks at the powers of ten, for a logarithmic axis that spans at least two of them.
 * @param {Axis} axis
 * @param {{y: ArrayLike<number | null>}[]} series
 * @returns {{ticks?: number[], tickFormat?: (value: number) => string}}
 */
export function decades(axis, series) {
  if (axis.type !== "log") return {};
  const values = series.flatMap(({ y }) => Array.from(y, (value) => placeable(value, axis)));
  const powers = values.filter(Number.isFinite).map(Math.log10);
  const low = Math.ceil(powers.reduce((a, b) => Math.min(a, b), Infinity) - 1e-9);
  const high = Math.floor(powers.reduce((a, b) => Math.max(a, b), -Infinity) + 1e-9);
  if (!(high > low)) return {};
  const stride = Math.ceil((high - low + 1) / 8);
  const length = Math.floor((high - low) / stride) + 1;
  const ticks = Array.from({ length }, (_, i) => Number(`1e${high - i * stride}`));
  return { ticks, tickFormat: powerOfTen };
}

/**
 * NaN, which Plot leaves out, for a value that has no place on the axis.
 * @param {number | null} value
 * @param {Axis} axis
 */
export function placeable(value, axis) {
  return value !== null && Number.isFinite(value) && (axis.type !== "log" || value > 0)
    ? value
    : NaN;
}

/** @param {{x?: number, y?: number, label?: string}} rule */
export function reference({ x, y, label = "" }) {
  const dashed = { strokeDasharray: "3 3", strokeOpacity: 0.8 };
  return x === undefined
    ? [ruleY([y], dashed), text([label], { y, frameAnchor: "left", dx: 4, dy: -8 })]
    : [ruleX([x], dashed), text([label], { x, frameAnchor: "top", textAnchor: "end", dx: -5 })];
}
