// The parts of a tab that a template describes in full: its text, tables and fixed charts.
import { element } from "../shared/dom.js";
import { offerTables } from "../shared/table-export.js";
import { Panel } from "./panel.js";
import { loadJson } from "./runs.js";

/** @param {HTMLElement} tab */
export async function fillIn(tab) {
  const { body } = tab.dataset;
  if (body) {
    await new Panel(tab, "This tab").present(
      () => loadJson(body),
      (html) => tab.insertAdjacentHTML("beforeend", html),
    );
  }
  offerTables(tab);
  const places = /** @type {HTMLElement[]} */ ([...tab.querySelectorAll("[data-chart]")]);
  await Promise.all(places.map(draw));
}

/** @param {HTMLElement} place */
async function draw(place) {
  try {
    const loading = [import("../shared/charts.js"), loadJson(place.dataset.chart ?? "")];
    const [{ lineChart }, options] = await Promise.all(loading);
    lineChart(place, options);
  } catch {
    const message = "This chart could not be loaded. Reload the page to try again.";
    place.append(element("p", { class: "notice error" }, message));
  }
}
