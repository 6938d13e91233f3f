// A stack's slowest output, stage by stage and seed by seed.
import { lineChart, seriesColour } from "../shared/charts.js";
import { find } from "../shared/dom.js";
import { fixed } from "../shared/format.js";
import { TimeSlider } from "../shared/slider.js";
import { drawTraces } from "./traces.js";

const MILLISECONDS_A_STAGE = 700;

/**
 * @param {HTMLElement} panel
 * @param {{seeds: {source: number[], inputs: number[][], firsts: number[][], match: number[],
 *   eta: number[][], source_eta: number}[]}} result
 */
export function drawStacking(panel, { seeds }) {
  const stages = seeds[0].match.map((_, index) => index + 1);
  const menu = find(panel, "select", HTMLSelectElement);
  const slider = new TimeSlider(find(panel, ".stack-slider"), draw, MILLISECONDS_A_STAGE);
  slider.setCheckpoints(stages.length, (at) => `Stage ${at + 1}: degree ${2 ** (at + 1)}`);
  menu.addEventListener("change", draw);
  draw();

  function draw() {
    const stage = slider.checkpoint;
    const { source, inputs, firsts, match, eta, source_eta } = seeds[menu.selectedIndex];
    const traces = [
      { name: "x₁", values: inputs[0], colour: "var(--muted)" },
      { name: "x₂", values: inputs[1], colour: "var(--muted)" },
      {
        name: "y₁",
        note: `|r| ${fixed(match[stage])}`,
        values: firsts[stage],
        under: source,
        colour: seriesColour(0),
      },
    ];
    drawTraces(
      find(panel, ".traces"),
      "The inputs, the slowest output and the hidden source",
      traces,
      {
        reach: 3,
        height: 320,
      },
    );
    const x = { label: "stage", ticks: stages, tickFormat: "d" };
    lineChart(find(panel, ".match"), {
      series: [
        ...seeds.map((other) => ({ x: stages, y: other.match, colour: "var(--rule)" })),
        { x: stages, y: match, colour: seriesColour(0), dots: true },
      ],
      x,
      y: { label: "|r| of y₁ with the source", domain: [0, 1] },
      rules: [{ x: stage + 1 }],
      height: 240,
    });
    lineChart(find(panel, ".slowness"), {
      series: eta[0].map((_, output) => ({
        x: stages,
        y: eta.map((row) => row[output]),
        label: `output ${output + 1}`,
        dots: true,
      })),
      x,
      y: { label: "η", zero: true },
      rules: [{ x: stage + 1 }, { y: source_eta, label: "the hidden source" }],
      height: 220,
    });
  }
}
