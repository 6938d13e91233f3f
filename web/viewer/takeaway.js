// What a reader can save of a run.
import { downloadNpz } from "../shared/download.js";
import { count } from "../shared/format.js";
import { isColour } from "../shared/shape.js";
import { inOrder, paintTiles } from "../shared/tiles.js";
import { unitTiles } from "./matching.js";

/** @typedef {import("./runs.js").TiledRun} Run */

/**
 * Under the names that `gaborlab export` uses, but with each tile scaled to unit length.
 * @param {Run} run
 */
export function downloadArrays({ name, tiles, shape, steps, gabors }) {
  const { units, views } = tiles;
  const { amplitude: _, kind, ...numbers } = gabors;
  const stacks = views.map((view) => {
    const data = unitTiles(tiles.at(view, steps.length - 1), tiles.length);
    return [view, { data, shape: [units, ...shape] }];
  });
  const columns = Object.entries(numbers).map(([key, values]) => [
    key,
    { data: Float32Array.from(values), shape: [units] },
  ]);
  downloadNpz(`${name}.npz`, {
    ...Object.fromEntries([...stacks, ...columns]),
    is_gabor: { data: Uint8Array.from(kind, (one) => Number(one === "gabor")), shape: [units] },
    steps: { data: Int32Array.from(steps), shape: [steps.length] },
  });
}

/**
 * Every checkpoint of a view, laid out as on the sheet.
 * @param {Run} run
 * @param {import("./runs.js").View} view
 * @param {number[]} order
 * @param {number} columns
 */
export async function downloadTimeLapse(run, view, order, columns) {
  const { downloadGif } = await import("./animation.js");
  const { name, tiles, shape, steps, timeLabel } = run;
  const canvas = document.createElement("canvas");
  const captions = steps.map((step) => `${count(step)} of ${count(steps.at(-1))} ${timeLabel}`);
  await downloadGif(`${name}-${view}.gif`, captions, isColour(shape), (checkpoint) => {
    paintTiles(canvas, inOrder(tiles.at(view, checkpoint), order), shape, columns);
    return canvas;
  });
}
