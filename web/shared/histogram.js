// The distribution of a unit's projection u, against the Gaussian that it would be by chance.
import { axisY, gridY, line, rectY, ruleY } from "@observablehq/plot";
import { chart, decades, placeable } from "./charts.js";

const BARS = "var(--series-1)";
const CONTRAST = "var(--danger)";
const LOG_FLOOR = 1e-5;

/** @param {number} u */
export const gaussianDensity = (u) => Math.exp((-u * u) / 2) / Math.sqrt(2 * Math.PI);

/**
 * @param {HTMLElement} container
 * @param {object} options
 * @param {ArrayLike<number>} options.density in equal bins from −limit to limit
 * @param {number} options.limit
 * @param {boolean} [options.logY]
 * @param {(u: number) => number} [options.G] drawn on an axis of its own, at the right
 * @param {string} [options.xLabel]
 * @param {number} [options.height]
 */
export function projectionChart(
  container,
  { density, limit, logY, G, xLabel = "u", height = 220 },
) {
  const binWidth = (2 * limit) / density.length;
  const bins = Array.from(density, (value, bin) => ({ value, from: bin * binWidth - limit }));
  const us = Array.from({ length: 241 }, (_, i) => limit * (i / 120 - 1));
  const peak = Math.max(gaussianDensity(0), ...bins.map(({ value }) => value));
  const [low, high] = logY ? [LOG_FLOOR, peak * 1.5] : [0, peak * 1.05];
  /** The density that lies this share of the way up the axis. */
  const atHeight = (/** @type {number} */ share) =>
    logY ? low * (high / low) ** share : low + share * (high - low);
  const ticks = { ticks: 5, ...decades({ type: logY ? "log" : "linear" }, [{ y: [low, high] }]) };
  const gaussian = us.map((u) => [u, gaussianDensity(u)]).filter(([, value]) => value >= low);
  chart(
    container,
    `Histogram of ${xLabel}, against the unit Gaussian`,
    {
      height,
      marginRight: G ? 40 : 14,
      x: { label: xLabel, domain: [-limit, limit] },
      y: { type: logY ? "log" : "linear", domain: [low, high] },
      marks: [
        gridY({ ticks: ticks.ticks }),
        axisY({ label: "density", labelArrow: "none", tickSize: 0, ...ticks }),
        rectY(
          bins.filter(({ value }) => value > low),
          {
            x1: "from",
            x2: ({ from }) => from + binWidth,
            y1: low,
            y2: "value",
            fill: BARS,
            fillOpacity: 0.55,
          },
        ),
        ruleY([low], { strokeOpacity: 0.5 }),
        line(gaussian, { stroke: "var(--ink)", strokeDasharray: "4 3" }),
        G && contrastMarks(us, G, atHeight),
      ],
    },
    [
      { label: "this unit", colour: BARS },
      { label: "Gaussian", colour: "var(--ink)", dashed: true },
      ...(G ? [{ label: "G(u)", colour: CONTRAST }] : []),
    ],
  );
}

/**
 * Plot has one y scale, so G and its ticks are mapped onto the density's.
 * @param {number[]} us
 * @param {(u: number) => number} G
 * @param {(share: number) => number} atHeight
 */
function contrastMarks(us, G, atHeight) {
  const values = us.map((u) => placeable(G(u), {}));
  const finite = values.filter(Number.isFinite);
  const [least, most] = [Math.min(...finite), Math.max(...finite)];
  if (!(most > least)) return null;
  const place = (/** @type {number} */ value) => atHeight((value - least) / (most - least));
  const power = 10 ** Math.floor(Math.log10((most - least) / 2));
  const step = power * ([1, 2, 5].find((size) => (most - least) / (size * power) <= 5) ?? 10);
  const ticks = [0, 1, 2, 3, 4, 5].map((i) => (Math.ceil(least / step) + i) * step);
  return [
    axisY(
      ticks.filter((tick) => tick <= most),
      {
        anchor: "right",
        label: "G(u)",
        labelArrow: "none",
        color: CONTRAST,
        tickSize: 0,
        y: place,
        text: (tick) => String(Number(tick.toPrecision(6))).replace("-", "−"),
      },
    ),
    line(us, { x: us, y: values.map(place), stroke: CONTRAST, strokeWidth: 1.75 }),
  ];
}
