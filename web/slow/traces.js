import { line, text } from "@observablehq/plot";
import { chart } from "../shared/charts.js";

/** @typedef {{name: string, note?: string, values: number[], colour: string, under?: number[]}} Trace */

/**
 * Signals one above another, over the same time.
 * @param {HTMLElement} container
 * @param {string} label
 * @param {Trace[]} traces `under` is a second signal, drawn in grey behind the first
 * @param {{reach: number, height: number}} size each trace holds values within ±reach
 */
export function drawTraces(container, label, traces, { reach, height }) {
  const marks = traces.flatMap(({ name, note = "", values, colour, under = [] }, index) => {
    const middle = -2 * reach * index;
    const points = (/** @type {number[]} */ signal) => signal.map((y, x) => [x, middle + y]);
    const beside = { y: middle, fontSize: 13 };
    return [
      line(points(under), { stroke: "var(--edge)", strokeWidth: 4 }),
      line(points(values), { stroke: colour, strokeWidth: 1.4 }),
      text([name], { ...beside, frameAnchor: "left", dx: -8, textAnchor: "end" }),
      text([note], { ...beside, frameAnchor: "right", dx: 8, textAnchor: "start" }),
    ];
  });
  chart(container, label, {
    height,
    marginTop: 6,
    marginBottom: 6,
    marginLeft: 42,
    marginRight: 62,
    x: { axis: null },
    y: { axis: null, domain: [reach - 2 * reach * traces.length, reach] },
    marks,
  });
}
