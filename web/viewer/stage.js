import { downloadPng } from "../shared/download.js";
import { isColour } from "../shared/shape.js";
import { TileSheet } from "../shared/sheet.js";
import { TimeSlider } from "../shared/slider.js";
import { indexFrom, textFrom } from "./address.js";
import { hasTiles } from "./runs.js";
import { Scoreline } from "./scoreline.js";
import { sortedUnits } from "./sorting.js";
import { downloadArrays, downloadTimeLapse } from "./takeaway.js";

/** @typedef {import("./runs.js").Run} Run */
/** @typedef {import("./runs.js").Frame & {hasHistory: boolean, sort?: string}} Moment */

/** A run's sheet of tiles, with its slider, its scores, its views and orders, and its downloads. */
export class Stage {
  #panel;
  #sheet;
  #slider;
  #scoreline;
  #switches;
  #sort;
  #gif;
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
    // On a phone the chosen unit is below the sheet.
    panel.part("sheet").addEventListener("click", () => {
      panel.part("portraits").scrollIntoView({ block: "nearest" });
    });
    this.#slider = new TimeSlider(panel.part("slider"), (t) => change({ t: textFrom(t) }));
    this.#scoreline = new Scoreline(panel.part("scores"));
    this.#switches = [...panel.part("views").querySelectorAll("input")];
    for (const input of this.#switches) {
      input.addEventListener("change", () => change({ view: input.value }));
    }
    this.#sort = panel.part("sort", HTMLSelectElement);
    this.#sort.addEventListener("change", () => change({ sort: this.#sort.value }));
    this.#gif = panel.part("gif", HTMLButtonElement);
    for (const format of ["png", "gif", "npz"]) {
      panel.part(format).addEventListener("click", () => this.#save(format));
    }
  }

  /** @param {Run} run */
  load(run) {
    this.#run = run;
    this.#drawn = undefined;
    this.#sort.options[0].text = `in the order ${run.order}`;
    for (const option of this.#sort.options) {
      option.hidden = option.disabled = option.value === "colour" && !isColour(run.shape);
    }
    for (const part of this.#panel.parts("tiles")) part.hidden = !run.tiles;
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
  show({ sort, ...settings }, unit) {
    const run = /** @type {Run} */ (this.#run);
    const { tiles, steps } = run;
    if (sort === "colour" && !isColour(run.shape)) sort = undefined;
    const view = tiles?.views.find((view) => view === settings.view) ?? "basis";
    const hasHistory = run.hasHistory && view !== "outputs";
    const checkpoint =
      (hasHistory ? indexFrom(settings.t, steps.length) : null) ?? steps.length - 1;
    const before = this.#drawn;
    this.#drawn = { view, checkpoint, hasHistory, sort };
    if (hasHistory !== before?.hasHistory) {
      this.#gif.hidden = !hasHistory;
      if (hasHistory) this.#slider.setSteps(steps, run.timeLabel);
      else if (run.hasHistory) this.#slider.disable("Only the final output weights are kept.");
      else this.#slider.disable("This run holds only its final basis.");
    }
    const isNewOrder = !before || sort !== before.sort;
    const isNewFrame = view !== before?.view || checkpoint !== before.checkpoint;
    if (isNewOrder) {
      this.#sheet.order = sortedUnits(run.fits, sort);
      this.#sort.value = sort ?? "run";
      this.#sort.selectedIndex = Math.max(0, this.#sort.selectedIndex);
    }
    if (tiles && (isNewOrder || isNewFrame))
      this.#sheet.draw(tiles.at(view, checkpoint), run.shape);
    if (isNewFrame) this.#scoreline.show(run, this.#drawn);
    this.#slider.checkpoint = checkpoint;
    this.#sheet.selected = unit;
    for (const input of this.#switches) input.checked = input.value === view;
    return this.#drawn;
  }

  pause() {
    this.#slider.pause();
  }

  /** @param {string} format */
  async #save(format) {
    const [run, view] = [this.#run, this.#drawn?.view];
    if (!run || !view || !hasTiles(run)) return;
    const { canvas, order, columns } = this.#sheet;
    if (format === "npz") return downloadArrays(run);
    if (format === "png") return downloadPng(`${run.name}-${view}.png`, canvas);
    this.#gif.disabled = true;
    await downloadTimeLapse(run, view, order ?? [], columns).finally(() => {
      this.#gif.disabled = false;
    });
  }
}
