// The walk from the input to the slowest output.
import { line, text } from "@observablehq/plot";
import { chart, seriesColour } from "../shared/charts.js";
import { element, find } from "../shared/dom.js";
import { fixed } from "../shared/format.js";
import { TimeSlider } from "../shared/slider.js";
import { drawTraces } from "./traces.js";

const STOPS = [
  { title: "Input", arriving: "", names: ["x₁", "x₂", "", "", ""] },
  { title: "Expanded", arriving: "Expanding", names: ["x₁", "x₂", "x₂²", "x₁x₂", "x₁²"] },
  { title: "Sphered", arriving: "Sphering", names: ["z₁", "z₂", "z₃", "z₄", "z₅"] },
  { title: "Slowest first", arriving: "Turning", names: ["y₁", "y₂", "y₃", "y₄", "y₅"] },
];
// Where each of the first three channels' axes points on the page.
const AXES = [
  [0, 1],
  [0.92, -0.16],
  [-0.55, -0.42],
];
const PIECES = 64;

/**
 * @param {HTMLElement} panel
 * @param {{expanded: number[][], frames: number[][][], frames_a_step: number,
 *   frame_eta: (number | null)[][]}} result
 */
export function drawClosedForm(panel, { expanded, frames, frames_a_step, frame_eta }) {
  const stopOf = (/** @type {number} */ frame) => STOPS[Math.ceil(frame / frames_a_step)];
  const slider = new TimeSlider(find(panel, ".walk-slider"), draw);
  slider.setCheckpoints(frames.length, (frame) =>
    frame % frames_a_step ? `${stopOf(frame).arriving}…` : stopOf(frame).title,
  );
  const buttons = STOPS.map(({ title }, index) => {
    const button = element("button", { type: "button" }, title);
    button.addEventListener("click", () => jump(index * frames_a_step));
    return button;
  });
  find(panel, ".stops").append(...buttons);
  jump(0);

  /** @param {number} frame */
  function jump(frame) {
    slider.pause();
    slider.checkpoint = frame;
    draw(frame);
  }

  /** @param {number} frame */
  function draw(frame) {
    const { title, names } = stopOf(frame);
    for (const button of buttons) button.ariaPressed = String(button.textContent === title);
    const channels = frames[frame].map((weights) => mix(expanded, weights));
    const traces = channels.map((values, index) => ({
      name: names[index],
      note: names[index] && `η ${fixed(frame_eta[frame][index], 1)}`,
      values: names[index] ? values : [],
      colour: index ? "var(--muted)" : seriesColour(0),
    }));
    drawTraces(find(panel, ".traces"), `${title}: each channel over time`, traces, {
      reach: 2.6,
      height: 380,
    });
    // The view pulls back as sphering enlarges the signal.
    const reach = 1.9 + 1.2 * Math.min(Math.max(frame / frames_a_step - 1, 0), 1);
    drawPath(find(panel, ".trajectory"), channels.slice(0, 3), names, reach);
  }
}

/**
 * @param {number[][]} channels
 * @param {number[]} weights
 */
function mix(channels, weights) {
  return channels[0].map((_, t) => weights.reduce((sum, w, i) => sum + w * channels[i][t], 0));
}

/**
 * @param {HTMLElement} container
 * @param {number[][]} channels three of them
 * @param {string[]} names
 * @param {number} reach
 */
function drawPath(container, channels, names, reach) {
  const [xs, ys] = [0, 1].map((side) =>
    mix(
      channels,
      AXES.map((axis) => axis[side]),
    ),
  );
  const length = xs.length / PIECES;
  const points = Array.from({ length: PIECES * (length + 1) }, (_, index) => {
    const piece = Math.floor(index / (length + 1));
    const t = (index - piece) % xs.length;
    const share = 50 + 50 * Math.sin((2 * Math.PI * (piece + 0.5)) / PIECES);
    const colour = `color-mix(in oklab, ${seriesColour(1)} ${share.toFixed(1)}%, ${seriesColour(0)})`;
    return { x: xs[t], y: ys[t], piece, colour };
  });
  const axes = AXES.flatMap((axis, index) => {
    const at = (/** @type {number} */ share) => axis.map((part) => part * share * reach);
    const ends = { stroke: "var(--edge)", strokeWidth: 1 };
    return names[index]
      ? [line([at(-0.9), at(0.9)], ends), text([at(1)], { text: () => names[index], fontSize: 14 })]
      : [];
  });
  const scale = { axis: null, domain: [-reach, reach] };
  chart(container, "The signal's path through its first three channels", (width) => ({
    height: Math.min(width, 380),
    marginTop: 8,
    marginRight: 8,
    marginBottom: 8,
    marginLeft: 8,
    x: scale,
    y: scale,
    color: { type: "identity" },
    marks: [axes, line(points, { x: "x", y: "y", z: "piece", stroke: "colour", strokeWidth: 1.6 })],
  }));
}
