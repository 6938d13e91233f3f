import { stats } from "../shared/dom.js";
import { isGabor } from "../shared/gabor-function.js";
import { href, indexFrom, textFrom } from "./address.js";
import { showFits } from "./fits.js";
import { Menus } from "./menus.js";
import { Panel, UnknownRun } from "./panel.js";
import { loadJson, loadRun } from "./runs.js";
import { Stage } from "./stage.js";
import { UnitPanel } from "./unit-panel.js";
import { Variants } from "./variants.js";

/** @typedef {import("./runs.js").Run} Run */
/** @typedef {import("./address.js").Settings} Settings */
/** @typedef {{label?: string, title?: string, caption?: string, range?: number[], log?: boolean, chart?: boolean, hidden?: boolean}} Term */

/**
 * @typedef {object} Method
 * @property {Record<string, Term>} curves
 * @property {Record<string, Term>} units
 * @property {import("./sweep.js").Sweep | null} sweep
 */

/** One of the tabs 01b to 01j. */
export class MethodTab {
  #panel;
  #change;
  #stage;
  #unitPanel;
  #choosers;
  /** @type {Settings} */
  #settings = {};
  /** @type {Run | undefined} */
  #run;
  /** @type {import("./figures.js").Figures | undefined} */
  #figures;

  /**
   * @param {HTMLElement} element
   * @param {import("./address.js").Change} change
   */
  constructor(element, change) {
    this.#panel = new Panel(element);
    this.#change = change;
    this.#stage = new Stage(this.#panel, change);
    this.#unitPanel = new UnitPanel(this.#panel, (checkpoint) => {
      this.pause();
      change({ t: textFrom(checkpoint) });
    });
    this.#choosers = this.#makeChoosers(element.dataset.method ?? "");
  }

  /** @param {Settings} settings */
  show(settings) {
    const isSameRun = this.#run && settings.run === this.#settings.run;
    this.#settings = settings;
    if (isSameRun) return this.#showMoment();
    this.pause();
    this.#run = undefined;
    return this.#panel.present(
      async (isWanted) => {
        const { catalogue, point } = await this.#choosers;
        const name = settings.run || catalogue.shown;
        const entry = catalogue.runs.find((run) => run.name === name);
        if (isWanted()) point(entry);
        if (!entry) throw new UnknownRun(name);
        return { run: await loadRun(entry.file), method: catalogue };
      },
      ({ run, method }) => this.#showRun(run, method),
    );
  }

  pause() {
    this.#stage.pause();
  }

  /** @param {string} file */
  async #makeChoosers(file) {
    const panel = this.#panel;
    /** @type {import("./menus.js").Catalogue & Method} */
    const catalogue = await loadJson(file);
    const choose = (/** @type {string} */ run) =>
      this.#change({ run, t: undefined, unit: undefined, measure: undefined });
    const menus = new Menus(panel.part("menus"), catalogue, choose);
    const table = new Variants(panel.part("variants"), catalogue, panel.element.id, (name) => {
      choose(name);
      panel.part("viewer").scrollIntoView();
      panel.part("viewer").focus({ preventScroll: true });
    });
    const [listAll] = /** @type {HTMLInputElement[]} */ (panel.parts("list-all"));
    const list = () => table.show(this.#settings.run || catalogue.shown, listAll?.checked ?? true);
    listAll?.addEventListener("change", list);
    return {
      catalogue,
      /** @param {import("./menus.js").Entry | undefined} entry */
      point(entry) {
        menus.show(entry);
        const likest = panel.part("likest", HTMLAnchorElement);
        likest.hidden = entry?.inMenus ?? true;
        likest.href = href({ tab: panel.element.id, settings: { run: menus.likest } });
        list();
      },
    };
  }

  /**
   * @param {Run} run
   * @param {Method} method
   */
  async #showRun(run, method) {
    const panel = this.#panel;
    this.#run = run;
    for (const name of panel.parts("name")) name.textContent = run.name;
    for (const cell of panel.element.querySelectorAll("[data-knob]")) {
      cell.textContent = run.knobs[cell.getAttribute("data-knob") ?? ""] ?? "–";
    }
    panel.part("line").textContent = run.line;
    panel.part("measures").replaceChildren(stats(run.listed.map((name) => run.measures[name])));
    panel.part("warning-text").textContent = run.warning;
    panel.part("warning").hidden = !run.warning;
    panel.part("command").textContent = run.command;
    panel.part("again").hidden = !run.command;
    panel.part("live").hidden = !run.live;
    if (run.live) panel.part("live", HTMLAnchorElement).href = run.live;
    this.#unitPanel.terms = method.units;
    this.#stage.load(run);
    showFits(panel, run);
    this.#showMoment();
    if (this.#figures) return;
    // The charting library is large, so the first sheet does not wait for it.
    const { Figures } = await import("./figures.js");
    this.#figures ??= new Figures(panel, method);
    this.#showMoment();
  }

  #showMoment() {
    const run = this.#run;
    if (!run) return;
    const firstGabor = run.fits.findIndex(isGabor);
    const unit = indexFrom(this.#settings.unit, run.fits.length) ?? Math.max(0, firstGabor);
    const moment = this.#stage.show(this.#settings, unit);
    this.#unitPanel.show(run, unit, moment);
    this.#figures?.show(run, unit, moment.checkpoint);
    this.#showFollowed(run);
  }

  /**
   * The number whose link the reader came by.
   * @param {Run} run
   */
  #showFollowed({ measures }) {
    const { measure = "" } = this.#settings;
    const place = this.#panel.part("followed");
    place.hidden = !Object.hasOwn(measures, measure);
    if (!place.hidden) place.lastElementChild?.replaceWith(stats([measures[measure]]));
  }
}
