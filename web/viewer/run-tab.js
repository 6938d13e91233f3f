import { indexFrom, textFrom } from "./address.js";
import { Menus } from "./menus.js";
import { Panel, UnknownRun } from "./panel.js";
import { loadJson, loadRun } from "./runs.js";
import { Stage } from "./stage.js";
import { UnitPanel } from "./unit-panel.js";

/** @typedef {import("./runs.js").Run} Run */
/** @typedef {import("./address.js").Settings} Settings */
/** @typedef {{label?: string, title?: string, caption?: string, range?: number[], log?: boolean, chart?: boolean, hidden?: boolean}} Term */
/** @typedef {import("./menus.js").Catalogue & {units: Record<string, Term>}} Catalogue */

/**
 * What a kind of tab adds to the menus, the stage and the chosen unit.
 * @template Extras what its catalogue holds besides
 * @typedef {object} Additions
 * @property {(run: Run) => number} firstUnit the one to open on, or −1 for no preference
 * @property {string} [sort] the order to open on
 * @property {(name: string, catalogue: Catalogue & Extras, menus: Menus) => void} [onChoice]
 * @property {(run: Run, catalogue: Catalogue & Extras) => unknown} onRun
 * @property {(run: Run, unit: number, checkpoint: number, settings: Settings) => void} [onMoment]
 */

/**
 * A tab that shows one run at a time, chosen from a catalogue.
 * @template Extras
 */
export class RunTab {
  #change;
  #additions;
  #stage;
  #unitPanel;
  #choosers;
  /** @type {Settings} */
  #settings = {};
  /** @type {Run | undefined} */
  #run;

  /**
   * @param {HTMLElement} element
   * @param {string} file of its catalogue
   * @param {import("./address.js").Change} change
   * @param {Additions<Extras>} additions
   */
  constructor(element, file, change, additions) {
    this.panel = new Panel(element);
    this.#change = change;
    this.#additions = additions;
    this.#stage = new Stage(this.panel, change);
    this.#unitPanel = new UnitPanel(this.panel, (checkpoint) => {
      this.pause();
      change({ t: textFrom(checkpoint) });
    });
    this.#choosers = loadJson(file).then((/** @type {Catalogue & Extras} */ catalogue) => ({
      catalogue,
      menus: new Menus(this.panel.part("menus"), catalogue, (run) => this.choose(run)),
    }));
  }

  /** @param {string} run */
  choose(run) {
    this.#change({ run, t: undefined, unit: undefined, measure: undefined });
  }

  /** @param {Settings} settings */
  show(settings) {
    const isSameRun = this.#run && settings.run === this.#settings.run;
    this.#settings = settings;
    if (isSameRun) return this.showMoment();
    this.pause();
    this.#run = undefined;
    return this.panel.present(
      async (isWanted) => {
        const { catalogue, menus } = await this.#choosers;
        const name = settings.run || catalogue.shown;
        const entry = catalogue.runs.find((run) => run.name === name);
        if (isWanted()) {
          menus.show(entry);
          this.#additions.onChoice?.(name, catalogue, menus);
        }
        if (!entry) throw new UnknownRun(name);
        return { run: await loadRun(entry.file), catalogue };
      },
      ({ run, catalogue }) => this.#showRun(run, catalogue),
    );
  }

  pause() {
    this.#stage.pause();
  }

  showMoment() {
    const [run, settings] = [this.#run, this.#settings];
    if (!run) return;
    const { firstUnit, sort, onMoment } = this.#additions;
    const unit = indexFrom(settings.unit, run.fits.length) ?? Math.max(0, firstUnit(run));
    const moment = this.#stage.show({ ...settings, sort: settings.sort ?? sort }, unit);
    this.#unitPanel.show(run, unit, moment);
    onMoment?.(run, unit, moment.checkpoint, settings);
  }

  /**
   * @param {Run} run
   * @param {Catalogue & Extras} catalogue
   */
  #showRun(run, catalogue) {
    const { panel } = this;
    this.#run = run;
    for (const name of panel.parts("name")) name.textContent = run.name;
    panel.part("live").hidden = !run.live;
    if (run.live) panel.part("live", HTMLAnchorElement).href = run.live;
    this.#unitPanel.terms = catalogue.units;
    this.#stage.load(run);
    const added = this.#additions.onRun(run, catalogue);
    this.showMoment();
    return added;
  }
}
