import { stats } from "../shared/dom.js";
import { isGabor } from "../shared/gabor-function.js";
import { href } from "./address.js";
import { showFits } from "./fits.js";
import { RunTab } from "./run-tab.js";
import { Variants } from "./variants.js";

/** @typedef {import("./runs.js").Run} Run */
/** @typedef {import("./panel.js").Panel} Panel */
/** @typedef {import("./run-tab.js").Term} Term */

/**
 * @typedef {object} Method
 * @property {Record<string, Term>} curves
 * @property {Record<string, Term>} units
 * @property {import("./sweep.js").Sweep | null} sweep
 */

/**
 * One of the tabs 01b to 01j.
 * @param {HTMLElement} element
 * @param {import("./address.js").Change} change
 */
export function methodTab(element, change) {
  /** @type {Variants | undefined} */
  let table;
  /** @type {import("./figures.js").Figures | undefined} */
  let figures;
  let chosen = "";

  /** @type {RunTab<Method>} */
  const tab = new RunTab(element, element.dataset.method ?? "", change, {
    firstUnit: (run) => run.fits.findIndex(isGabor),
    onChoice(name, catalogue, menus) {
      chosen = name;
      const likest = panel.part("likest", HTMLAnchorElement);
      likest.hidden = catalogue.runs.find((run) => run.name === name)?.inMenus ?? true;
      likest.href = href({ tab: element.id, settings: { run: menus.likest } });
      table ??= new Variants(panel.part("variants"), catalogue, element.id, goTo);
      list();
    },
    async onRun(run, method) {
      describe(panel, run);
      showFits(panel, run);
      if (figures) return;
      // The charting library is large, so the first sheet does not wait for it.
      const { Figures } = await import("./figures.js");
      figures ??= new Figures(panel, method);
      tab.showMoment();
    },
    onMoment(run, unit, checkpoint, { measure = "" }) {
      figures?.show(run, unit, checkpoint);
      showFollowed(panel, run, measure);
    },
  });
  const { panel } = tab;
  const [listAll] = /** @type {HTMLInputElement[]} */ (panel.parts("list-all"));
  const list = () => table?.show(chosen, listAll?.checked ?? true);
  listAll?.addEventListener("change", list);

  /** @param {string} name */
  function goTo(name) {
    tab.choose(name);
    panel.part("viewer").scrollIntoView();
    panel.part("viewer").focus({ preventScroll: true });
  }

  return tab;
}

/**
 * @param {Panel} panel
 * @param {Run} run
 */
function describe(panel, run) {
  for (const cell of panel.element.querySelectorAll("[data-knob]")) {
    cell.textContent = run.knobs[cell.getAttribute("data-knob") ?? ""] ?? "–";
  }
  panel.part("line").textContent = run.line;
  panel.part("measures").replaceChildren(stats(run.listed.map((name) => run.measures[name])));
  panel.part("warning-text").textContent = run.warning;
  panel.part("warning").hidden = !run.warning;
  panel.part("command").textContent = run.command;
  panel.part("again").hidden = !run.command;
}

/**
 * The number whose link the reader came by.
 * @param {Panel} panel
 * @param {Run} run
 * @param {string} measure
 */
function showFollowed(panel, { measures }, measure) {
  const place = panel.part("followed");
  place.hidden = !Object.hasOwn(measures, measure);
  if (!place.hidden) place.lastElementChild?.replaceWith(stats([measures[measure]]));
}
