import { lineChart, seriesColour } from "../shared/charts.js";
import { element } from "../shared/dom.js";

/**
 * @typedef {object} Sweep
 * @property {import("../shared/charts.js").Axis} x
 * @property {string} colourLabel
 * @property {{label: string, isShare: boolean}[]} kinds of score
 * @property {{title: string, points: {x: number, colour: number, scores: (number | null)[]}[]}[]} panels
 */

/**
 * Scores across runs: a column of charts for each panel, all on the same axes.
 * @param {HTMLElement} container
 * @param {Sweep} sweep
 */
export function showSweep(container, { x, colourLabel, kinds, panels }) {
  const all = panels.flatMap(({ points }) => points);
  const colours = [...new Set(all.map(({ colour }) => colour))].sort((a, b) => a - b);
  const ticks = [...new Set(all.map((point) => point.x))].sort((a, b) => a - b);
  const shared = { ...x, domain: [ticks[0], ticks.at(-1)], ticks, tickFormat: String, inset: 6 };
  for (const { title, points } of panels) {
    const column = element("div", {}, element("h4", {}, title));
    container.append(column);
    kinds.forEach(({ label, isShare }, score) => {
      const series = colours.flatMap((value, index) => {
        const line = points.filter(({ colour }) => colour === value);
        const isLastChart = score === kinds.length - 1;
        return line.length === 0
          ? []
          : {
              x: line.map((point) => point.x),
              y: line.map(({ scores }) => scores[score]),
              colour: seriesColour(index),
              label: isLastChart ? `${colourLabel.split(" ").at(-1)} = ${value}` : undefined,
              dots: true,
            };
      });
      const most = Math.max(1, ...all.map(({ scores }) => scores[score] ?? 0));
      const y = { label, domain: [0, most], nice: true, tickFormat: isShare ? ".0%" : undefined };
      lineChart(column.appendChild(element("div")), { series, x: shared, y, height: 180 });
    });
  }
}
