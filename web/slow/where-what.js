// A pattern on the sensors, and the top node's responses to all the patterns.
import { cell, dot, line, link, ruleX, ruleY } from "@observablehq/plot";
import { chart, lineChart, seriesColour } from "../shared/charts.js";
import { element, find } from "../shared/dom.js";
import { count } from "../shared/format.js";
import { TimeSlider } from "../shared/slider.js";

/** @typedef {"training" | "test"} PartName */
/** @typedef {{patterns: number[][], responses: number[][][], kinds: string[], eta_by_layer: number[]}} Part */
/** @typedef {Record<PartName, Part> & {sensors: number, clip: number, reach: number,
 *   fields: number[][], kinds_by_seed: Record<PartName, string[][]>}} Result */

/** @type {Record<string, string>} */
const COLOURS = { where: seriesColour(0), what: seriesColour(1), mixed: "var(--muted)" };

/**
 * @param {HTMLElement} panel
 * @param {Result} result
 */
export function drawWhereWhat(panel, result) {
  const [parts, patterns] = panel.querySelectorAll("select");
  const slider = new TimeSlider(find(panel, ".retina-slider"), drawMoment);
  slider.setCheckpoints(2 * result.reach + 1, (at) => `Position ${count(at - result.reach)}`);
  slider.checkpoint = result.reach - 12;
  const boxes = result.training.kinds.map(() => element("div"));
  find(panel, ".responses").append(...boxes);
  const partName = () => /** @type {PartName} */ (parts.value);
  parts.addEventListener("change", drawPart);
  patterns.addEventListener("change", drawMoment);
  drawPart();

  const names = /** @type {PartName[]} */ (["training", "test"]);
  const layers = result.fields.map((_, index) => index + 1);
  lineChart(find(panel, ".layers"), {
    series: names.map((label, index) => ({
      x: layers,
      y: result[label].eta_by_layer,
      label,
      colour: seriesColour(index + 2),
      dots: true,
    })),
    x: { label: "layer", ticks: layers, tickFormat: "d" },
    y: { label: "η for each pattern", zero: true },
  });
  drawKinds(find(panel, ".kinds"), result.kinds_by_seed.test);

  function drawPart() {
    const options = result[partName()].patterns.map((_, i) => new Option(`Pattern ${i + 1}`));
    patterns.replaceChildren(...options);
    drawMoment();
  }

  function drawMoment() {
    const part = result[partName()];
    const position = slider.checkpoint - result.reach;
    drawNetwork(find(panel, ".network"), result, part.patterns[patterns.selectedIndex], position);
    boxes.forEach((box, output) => {
      const curves = part.responses[output].map((curve) =>
        curve.map((y, index) => [index - result.reach, y]),
      );
      const kind = part.kinds[output];
      const followed = curves[patterns.selectedIndex];
      const apart = curves.flatMap((curve) => [...curve, [NaN, NaN]]);
      chart(box, `Output ${output + 1}, a ${kind} output, against position`, {
        height: 150,
        marginLeft: 24,
        marginBottom: 22,
        x: { ticks: [-30, 0, 30] },
        y: { label: `${output + 1} · ${kind}`, domain: [-result.clip, result.clip], ticks: 3 },
        marks: [
          line(apart, { stroke: "var(--edge)", strokeWidth: 0.7 }),
          ruleX([position], { strokeOpacity: 0.4 }),
          line(followed, { stroke: COLOURS[kind], strokeWidth: 2 }),
          dot([followed[slider.checkpoint]], { fill: COLOURS[kind], r: 4 }),
        ],
      });
    });
  }
}

/**
 * @param {HTMLElement} container
 * @param {Result} result
 * @param {number[]} pattern
 * @param {number} position
 */
function drawNetwork(container, { sensors, fields }, pattern, position) {
  const middle = (sensors - 1) / 2;
  const places = Array.from({ length: sensors }, (_, sensor) => sensor - middle);
  const sensed = places.map((at) => pattern[at - position + (pattern.length >> 1)] ?? 0);
  let below = places.map((x, sensor) => ({ x, y: 0, isDriven: sensed[sensor] !== 0 }));
  /** @type {Record<"from" | "to", (typeof below)[number]>[]} */
  const wires = [];
  const nodes = [...below];
  for (const [layer, [width, stride]] of fields.entries()) {
    const above = [];
    for (let start = 0; start + width <= below.length; start += stride) {
      const read = below.slice(start, start + width);
      const node = { x: read[width >> 1].x, y: layer + 1, isDriven: read.some((n) => n.isDriven) };
      wires.push(...read.map((from) => ({ from, to: node })));
      above.push(node);
    }
    nodes.push(...above);
    below = above;
  }
  const shade = (/** @type {{isDriven: boolean}} */ node) =>
    node.isDriven ? "var(--ink)" : "var(--rule)";
  const base = -1.5;
  chart(container, "The network, with a pattern on its sensors", (width) => ({
    height: 200,
    marginTop: 10,
    marginBottom: 6,
    marginLeft: 14,
    x: { axis: null },
    y: { axis: null, domain: [base - 1.3, fields.length] },
    color: { type: "identity" },
    r: { type: "identity" },
    marks: [
      link(wires, {
        x1: ({ from }) => from.x,
        y1: ({ from }) => from.y,
        x2: ({ to }) => to.x,
        y2: ({ to }) => to.y,
        stroke: ({ from }) => (from.isDriven ? "var(--edge)" : "var(--rule)"),
        strokeWidth: 1,
      }),
      dot(nodes, {
        x: "x",
        y: "y",
        fill: shade,
        r: ({ y }) => (y ? 4.5 : Math.min(width / 220, 3)),
      }),
      ruleY([base], { stroke: "var(--rule)" }),
      ruleX(places, {
        y1: base,
        y2: (_, sensor) => base + sensed[sensor] / 2,
        stroke: seriesColour(2),
        strokeWidth: (0.7 * width) / sensors,
      }),
    ],
  }));
}

/**
 * @param {HTMLElement} container
 * @param {string[][]} bySeed each output's kind
 */
function drawKinds(container, bySeed) {
  const cells = bySeed.flatMap((kinds, seed) =>
    kinds.map((kind, index) => ({ seed, output: index + 1, colour: COLOURS[kind] })),
  );
  chart(
    container,
    "The kind of each output, for each seed",
    {
      x: { label: "seed", ticks: undefined },
      y: { label: "output", labelAnchor: "top", ticks: undefined },
      color: { type: "identity" },
      marks: [cell(cells, { x: "seed", y: "output", fill: "colour", rx: 2 })],
    },
    Object.entries(COLOURS).map(([label, colour]) => ({ label, colour })),
  );
}
