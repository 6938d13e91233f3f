// One small chart for each counter-example.
import { lineChart } from "../shared/charts.js";
import { find } from "../shared/dom.js";

const OVER_TIME = { x: { label: "time" }, y: { label: "value" } };
const CORRELATION = { label: "|r| with the output", domain: [0, 1] };

/** @type {Record<string, {labels: string[], x: object, y: object}>} */
const EXAMPLES = {
  cyclic: { ...OVER_TIME, labels: ["the angle", "the output most like it"] },
  unseen: { ...OVER_TIME, labels: ["on the training noise", "on fresh noise"] },
  greedy: { ...OVER_TIME, labels: ["first stage set by us", "both stages trained"] },
  clipped: { ...OVER_TIME, labels: ["stage 1", "stage 2"] },
  prediction: { ...OVER_TIME, labels: ["slowest output", "first channel"] },
  acquisition: {
    x: { label: "step", type: "log" },
    y: CORRELATION,
    labels: ["slowest source", "middle source", "fastest source"],
  },
  velocity: {
    x: { label: "output, slowest first", tickFormat: "d", ticks: 5 },
    y: { label: "|r| with the velocity", domain: [0, 1] },
    labels: ["trial 1", "trial 2", "trial 3"],
  },
  mixed: {
    x: { label: "trial, from worst to best" },
    y: CORRELATION,
    labels: ["nearer source", "other source"],
  },
};

/**
 * @param {HTMLElement} panel
 * @param {Record<string, {x: number[], lines: number[][]}>} result
 */
export function drawLimits(panel, result) {
  for (const [name, { labels, x, y }] of Object.entries(EXAMPLES)) {
    const example = result[name];
    const series = labels.map((label, index) => ({ label, x: example.x, y: example.lines[index] }));
    lineChart(find(panel, `[data-example="${name}"]`), { series, x, y, height: 190 });
  }
}
