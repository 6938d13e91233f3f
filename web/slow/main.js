// The slow-features page: each tab fetches its results and draws them when it is first shown.
import { element, find } from "../shared/dom.js";
import { tabs } from "../shared/tabs.js";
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

const panels = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-result]")]);
const list = find(document, '[role="tablist"]');
const show = tabs(list, (id) => {
  history.pushState(null, "", `#${id}`);
  followAddress();
});

function followAddress() {
  const panel = panels.find(({ id }) => `#${id}` === location.hash) ?? panels[0];
  show(panel.id);
  const gap = panel.getBoundingClientRect().top - list.getBoundingClientRect().bottom;
  if (gap < 0) scrollBy(0, gap);
  if (!panel.ariaBusy) draw(panel);
}

/** @param {HTMLElement} panel */
async function draw(panel) {
  const name = panel.dataset.result ?? "";
  panel.ariaBusy = "true";
  try {
    FIGURES[name]?.(panel, await (await fetch(`${name}.json`)).json());
  } catch (error) {
    const message = `This tab's figures could not be loaded (${error}). Reload to try again.`;
    panel.prepend(element("p", { class: "notice error", role: "alert" }, message));
  } finally {
    panel.ariaBusy = "false";
  }
}

addEventListener("hashchange", followAddress);
followAddress();
