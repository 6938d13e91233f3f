// The complex cells' optimal stimuli, and their tuning beside that of FastICA's units.
import { binX, gridY, rectY } from "@observablehq/plot";
import { chart, lineChart, reference, seriesColour } from "../shared/charts.js";
import { element, find, stats } from "../shared/dom.js";
import { fixed } from "../shared/format.js";
import { TileSheet } from "../shared/sheet.js";
import { tileCanvas } from "../shared/tiles.js";

/** @typedef {{orientation: number, frequency: number, by_orientation: number[], by_phase: number[]}} Tuning */
/** @typedef {{size: number, excitatory: number[], inhibitory: number[], orientations: number[],
 *   phases: number[], tunings: Tuning[], delta: number[],
 *   measures: {r2: number[], modulation: number[]},
 *   fastica: {nearest: Tuning[], modulation: number[]}}} Result */

const COLUMNS = 8;
const KINDS = /** @type {const} */ (["excitatory", "inhibitory"]);
const [SLOW, FASTICA] = ["slow cell", "FastICA unit"].map((label, index) => ({
  label,
  colour: seriesColour(index),
}));

/**
 * @param {HTMLElement} panel
 * @param {Result} result
 */
export function drawCells(panel, result) {
  const sheets = KINDS.map((kind) => {
    const sheet = new TileSheet(find(panel, `.${kind}`), {
      label: `Each cell's best ${kind} stimulus`,
      onSelect: (cell) => cell === null || choose(cell),
    });
    sheet.draw(Float32Array.from(result[kind]), [result.size, result.size], COLUMNS);
    return sheet;
  });
  // The very slowest cells follow brightness and contrast. Begin with one that the caption fits.
  const isTypical = (/** @type {Tuning} */ { by_orientation, by_phase }) =>
    Math.min(...by_orientation) < 0.5 && Math.min(...by_phase) > 0.5;
  choose(Math.max(result.tunings.findIndex(isTypical), 0));
  drawModulation(find(panel, ".modulation"), result);

  /** @param {number} cell */
  function choose(cell) {
    for (const sheet of sheets) sheet.selected = cell;
    drawProbe(panel, result, cell);
  }
}

/**
 * @param {HTMLElement} panel
 * @param {Result} result
 * @param {number} cell
 */
function drawProbe(panel, result, cell) {
  const { size, measures } = result;
  const [own, nearest] = [result.tunings[cell], result.fastica.nearest[cell]];
  const pictures = KINDS.map((kind) => {
    const tile = Float32Array.from(result[kind].slice(cell * size ** 2, (cell + 1) * size ** 2));
    return tileCanvas(tile, [size, size], `Its best ${kind} stimulus`);
  });
  find(panel, ".portrait").replaceChildren(
    element("p", { class: "label" }, `Cell ${cell + 1}`),
    ...pictures,
    stats([
      ["Δ", fixed(result.delta[cell], 3)],
      ["Gabor R²", fixed(measures.r2[cell])],
      ["F1/F0", fixed(measures.modulation[cell])],
      ["Cycles a pixel", fixed(own.frequency)],
    ]),
  );
  const curves = /** @type {const} */ ([
    [".by-orientation", "by_orientation", result.orientations, "orientation", 180],
    [".by-phase", "by_phase", result.phases, "phase", 360],
  ]);
  for (const [selector, name, angles, label, period] of curves) {
    const x = [...angles, period];
    const closed = (/** @type {Tuning} */ tuning) => [...tuning[name], tuning[name][0]];
    lineChart(find(panel, selector), {
      series: [
        { ...SLOW, x, y: closed(own) },
        { ...FASTICA, x, y: closed(nearest), dashed: true },
      ],
      x: { label: `${label} (°)`, ticks: [0, 1, 2, 3, 4].map((part) => (part * period) / 4) },
      y: { label: "response, over its peak", zero: true },
      height: 230,
    });
  }
}

/**
 * @param {HTMLElement} container
 * @param {Result} result
 */
function drawModulation(container, { measures, fastica }) {
  const bars = (/** @type {number[]} */ ratios, /** @type {string} */ fill) =>
    rectY(ratios, { ...binX({ y: "proportion" }, { interval: 0.1 }), fill, fillOpacity: 0.85 });
  chart(
    container,
    "Histograms of F1/F0 for the slow cells and for FastICA's units",
    {
      x: { label: "F1/F0", domain: [0, 2] },
      y: { label: "share of units", tickFormat: "%" },
      marks: [
        gridY({ ticks: 5 }),
        bars(fastica.modulation, FASTICA.colour),
        bars(measures.modulation, SLOW.colour),
        reference({ x: 1, label: "complex" }),
      ],
    },
    [SLOW, FASTICA],
  );
}
