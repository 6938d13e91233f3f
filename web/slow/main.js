// The slow-features page: each tab fetches its results and draws them when it is first shown.
import { element, find } from "../shared/dom.js";
import { Journal } from "../shared/journal.js";
import { offerTables } from "../shared/table-export.js";
import { nameThePage, tabs } from "../shared/tabs.js";
import { drawCells } from "./cells.js";
import { drawClosedForm } from "./closed-form.js";
import { drawLimits } from "./limits.js";
import { drawStacking } from "./stacking.js";
import { drawWhereWhat } from "./where-what.js";

/** @type {Record<string, (panel: HTMLElement, result: any) => void>} */
const FIGURES = {
  closed_form: drawClosedForm,
  stacking: drawStacking,
  where_what: drawWhereWhat,
  cells: drawCells,
  limits: drawLimits,
};

const PANEL = '[role="tabpanel"]';

const list = find(document, '[role="tablist"]');
const journal = new Journal(followAddress);
const show = tabs(list, (id) => {
  if (find(document, `${PANEL}:not([hidden])`).id !== id) journal.record(`#${id}`);
  followAddress();
});
offerTables(document);

/** Goes to a tab, or to an element within one. */
async function followAddress() {
  const target = document.getElementById(location.hash.slice(1));
  const panel = /** @type {HTMLElement} */ (target?.closest(PANEL) ?? find(document, PANEL));
  show(panel.id);
  nameThePage(find(list, '[aria-selected="true"]').textContent.trim());
  const gap = panel.getBoundingClientRect().top - list.getBoundingClientRect().bottom;
  if (target && target !== panel) target.scrollIntoView();
  else if (gap < 0) scrollBy(0, gap);
  if (!panel.ariaBusy) await draw(panel);
}

/** @param {HTMLElement} panel */
async function draw(panel) {
  const { result = "", file = "" } = panel.dataset;
  panel.ariaBusy = "true";
  try {
    FIGURES[result]?.(panel, await (await fetch(file)).json());
  } catch (error) {
    const message = `This tab's figures could not be loaded (${error}). Reload to try again.`;
    panel.prepend(element("p", { class: "notice error", role: "alert" }, message));
  } finally {
    panel.ariaBusy = "false";
  }
}
