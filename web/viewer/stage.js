import { downloadNpz, downloadPng } from "../shared/download.js";
import { TileSheet } from "../shared/sheet.js";
import { TimeSlider } from "../shared/slider.js";
import { indexFrom, textFrom } from "./address.js";
import { unitTiles } from "./matching.js";

/** @typedef {import("./runs.js").Run} Run */
/** @typedef {import("./runs.js").View} View */
/** @typedef {{view: View, checkpoint: number, hasHistory: boolean}} Moment */

/** A run's sheet of tiles, with its slider, its switch of views and its downloads. */
export class Stage {
  #panel;
  #sheet;
  #slider;
  #switches;
  /** @type {Run | undefined} */
  #run;
  /** @type {Moment | undefined} */
  #drawn;

  /**
   * @param {import("./panel.js").Panel} panel
   * @param {import("./address.js").Change} change
   */
  constructor(panel, change) {
    this.#panel = panel;
    this.#sheet = new TileSheet(panel.part("sheet"), {
      label: "Units",
      onSelect: (unit) => change({ unit: textFrom(unit) }),
    });
    this.#slider = new TimeSlider(panel.part("slider"), (t) => change({ t: textFrom(t) }));
    this.#switches = [...panel.part("tiles").querySelectorAll("input")].filter(
      ({ type }) => type === "radio",
    );
    for (const input of this.#switches) {
      input.addEventListener("change", () => change({ view: input.value }));
    }
    panel.part("png").addEventListener("click", () => {
      downloadPng(`${this.#run?.name}-${this.#drawn?.view}.png`, this.#sheet.canvas);
    });
    panel.part("npz").addEventListener("click", () => this.#run && downloadArrays(this.#run));
  }

  /** @param {Run} run */
  load(run) {
    this.#run = run;
    this.#drawn = undefined;
    this.#panel.part("tiles").hidden = !run.tiles;
    for (const input of this.#switches) {
      input.parentElement?.toggleAttribute(
        "hidden",
        !run.tiles?.views.some((v) => v === input.value),
      );
    }
  }

  /**
   * @param {import("./address.js").Settings} settings
   * @param {number} unit
   * @returns {Moment} what is on the sheet, which is as near to the settings as the run allows
   */
  show(settings, unit) {
    const { tiles, steps, ...run } = /** @type {Run} */ (this.#run);
    const view = tiles?.views.find((view) => view === settings.view) ?? "basis";
    const hasHistory = run.hasHistory && view !== "outputs";
    const checkpoint =
      (hasHistory ? indexFrom(settings.t, steps.length) : null) ?? steps.length - 1;
    if (hasHistory !== this.#drawn?.hasHistory) {
      if (hasHistory) this.#slider.setSteps(steps, run.timeLabel);
      else if (run.hasHistory) this.#slider.disable("Only the final output weights are kept.");
      else this.#slider.disable("Only this run's final basis was kept, to save space.");
    }
    if (tiles && (view !== this.#drawn?.view || checkpoint !== this.#drawn.checkpoint)) {
      this.#sheet.draw(tiles.at(view, checkpoint), tiles.size);
    }
    this.#slider.checkpoint = checkpoint;
    this.#sheet.selected = unit;
    for (const input of this.#switches) input.checked = input.value === view;
    this.#drawn = { view, checkpoint, hasHistory };
    return this.#drawn;
  }

  pause() {
    this.#slider.pause();
  }
}

/**
 * Under the names that `gaborlab export` uses, but with each tile scaled to unit length.
 * @param {Run} run
 */
function downloadArrays({ name, tiles, steps, gabors: { amplitude: _, ...gabors } }) {
  if (!tiles) return;
  const { units, size, views } = tiles;
  const stacks = views.map((view) => {
    const data = unitTiles(tiles.at(view, steps.length - 1), size);
    return [view, { data, shape: [units, size, size] }];
  });
  const columns = Object.entries(gabors).map(([key, values]) => [
    key,
    { data: Float32Array.from(values), shape: [units] },
  ]);
  downloadNpz(`${name}.npz`, {
    ...Object.fromEntries([...stacks, ...columns]),
    steps: { data: Int32Array.from(steps), shape: [steps.length] },
  });
}
