import { isChromatic } from "../shared/gabor-colour.js";
import { indexFrom, textFrom } from "./address.js";
import { Menus } from "./menus.js";
import { Panel, UnknownRun } from "./panel.js";
import { loadJson, loadRun } from "./runs.js";
import { sortedUnits } from "./sorting.js";
import { Stage } from "./stage.js";
import { UnitPanel } from "./unit-panel.js";

/** @typedef {import("./address.js").Settings} Settings */
/**
 * @typedef {object} Extras
 * @property {Record<string, string>} links to each run on its method's tab
 * @property {import("./method-tab.js").Method["units"]} units
 */

/** The runs in colour, of whichever method, with their units sorted by colour. */
export class ColourTab {
  #panel;
  #stage;
  #unitPanel;
  #choosers;
  /** @type {Settings} */
  #settings = {};
  /** @type {import("./runs.js").Run | undefined} */
  #run;

  /**
   * @param {HTMLElement} element
   * @param {import("./address.js").Change} change
   */
  constructor(element, change) {
    this.#panel = new Panel(element);
    this.#stage = new Stage(this.#panel, change);
    this.#unitPanel = new UnitPanel(this.#panel, (checkpoint) => {
      this.pause();
      change({ t: textFrom(checkpoint) });
    });
    this.#choosers = loadJson(element.dataset.colour ?? "").then(
      (/** @type {import("./menus.js").Catalogue & Extras} */ catalogue) => {
        const choose = (/** @type {string} */ run) =>
          change({ run, t: undefined, unit: undefined });
        return { catalogue, menus: new Menus(this.#panel.part("menus"), catalogue, choose) };
      },
    );
  }

  /** @param {Settings} settings */
  show(settings) {
    const isSameRun = this.#run && settings.run === this.#settings.run;
    this.#settings = settings;
    if (isSameRun) return this.#showMoment();
    this.pause();
    this.#run = undefined;
    const panel = this.#panel;
    return panel.present(
      async (isWanted) => {
        const { catalogue, menus } = await this.#choosers;
        const name = settings.run || catalogue.shown;
        const entry = catalogue.runs.find((run) => run.name === name);
        if (isWanted()) menus.show(entry);
        if (!entry) throw new UnknownRun(name);
        return { run: await loadRun(entry.file), catalogue };
      },
      ({ run, catalogue }) => {
        this.#run = run;
        panel.part("name", HTMLAnchorElement).href = catalogue.links[run.name];
        panel.part("name").textContent = run.name;
        panel.part("line").textContent = `${run.line} ${run.warning}`;
        panel.part("live").hidden = !run.live;
        if (run.live) panel.part("live", HTMLAnchorElement).href = run.live;
        this.#unitPanel.terms = catalogue.units;
        this.#stage.load(run);
        this.#showMoment();
      },
    );
  }

  pause() {
    this.#stage.pause();
  }

  #showMoment() {
    const run = this.#run;
    if (!run) return;
    const example = sortedUnits(run.fits, "fit").find((unit) => isChromatic(run.fits[unit]));
    const unit = indexFrom(this.#settings.unit, run.fits.length) ?? example ?? 0;
    const sort = this.#settings.sort ?? "colour";
    this.#unitPanel.show(run, unit, this.#stage.show({ ...this.#settings, sort }, unit));
  }
}
