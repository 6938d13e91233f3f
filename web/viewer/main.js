// Page 01: shows the tab that the address names.
import { element, find } from "../shared/dom.js";
import { Journal } from "../shared/journal.js";
import { offerTables } from "../shared/table-export.js";
import { nameThePage, tabs } from "../shared/tabs.js";
import { href, parse } from "./address.js";
import { CompareTab } from "./compare-tab.js";
import { MethodTab } from "./method-tab.js";
import { loadJson } from "./runs.js";

/** @typedef {import("./address.js").Address} Address */
/** @typedef {import("./address.js").Settings} Settings */

const PANEL = '[role="tabpanel"]';
const GESTURES = ["t", "unit"];

/** @type {Map<string, MethodTab | CompareTab | null>} */
const opened = new Map();
/** @type {Map<string, Settings>} */
const lastSettings = new Map();
const missing = find(document, "#missing");
let currentTab = "";

const journal = new Journal(() => travel(parse(location.hash)));
const showPanel = tabs(find(document, '[role="tablist"]'), (tab) => {
  const address = { tab, settings: lastSettings.get(tab) ?? {} };
  if (tab !== currentTab) journal.record(href(address));
  show(address);
  scrollToTop();
});
offerTables(document);

/**
 * Goes to a tab, or to an element within one.
 * @param {Address} address
 */
async function travel({ tab, settings }) {
  const target = document.getElementById(tab);
  const panel = target?.closest(PANEL) ?? find(document, PANEL);
  const isNewTab = panel.id !== currentTab;
  const shown = show({ tab: panel.id, settings });
  if (tab && !target) {
    missing.textContent = `This site has no tab or section “${tab}”, so here is its overview.`;
    missing.hidden = false;
  }
  if (!target || target === panel) {
    if (isNewTab) scrollToTop();
    return shown;
  }
  target.scrollIntoView();
  // The charts above it take up their room only once they are drawn.
  if (isNewTab) await shown.then(() => target.scrollIntoView());
}

/** @param {Address} address */
async function show({ tab, settings }) {
  missing.hidden = true;
  const panel = /** @type {HTMLElement} */ (document.getElementById(tab));
  if (tab !== currentTab) {
    opened.get(currentTab)?.pause();
    currentTab = tab;
    showPanel(tab);
  }
  const isFirstVisit = !opened.has(tab);
  if (isFirstVisit) opened.set(tab, open(panel));
  lastSettings.set(tab, settings);
  const runs = [settings.run, settings.a, settings.b].filter(Boolean).join(" and ");
  nameThePage(runs, find(document, '[role="tab"][aria-selected="true"]').textContent.trim());
  await Promise.all([opened.get(tab)?.show(settings), isFirstVisit && drawFixedCharts(panel)]);
}

/** @param {HTMLElement} panel */
function open(panel) {
  /** @param {Settings} changes */
  function change(changes) {
    const address = { tab: panel.id, settings: { ...lastSettings.get(panel.id), ...changes } };
    const gesture = String(Object.keys(changes));
    journal.record(href(address), GESTURES.includes(gesture) ? gesture : undefined);
    show(address);
  }

  if (panel.dataset.method) return new MethodTab(panel, change);
  return panel.dataset.runs ? new CompareTab(panel, change) : null;
}

/**
 * The charts that a template describes in full.
 * @param {HTMLElement} panel
 */
function drawFixedCharts(panel) {
  const places = /** @type {HTMLElement[]} */ ([...panel.querySelectorAll("[data-chart]")]);
  const draw = async (/** @type {HTMLElement} */ place) => {
    try {
      const loading = [import("../shared/charts.js"), loadJson(place.dataset.chart ?? "")];
      const [{ lineChart }, options] = await Promise.all(loading);
      lineChart(place, options);
    } catch {
      const message = "This chart could not be loaded. Reload the page to try again.";
      place.append(element("p", { class: "notice error" }, message));
    }
  };
  return Promise.all(places.map(draw));
}

/** To the top of the tab, if the page is scrolled past it. */
function scrollToTop() {
  const top = find(document, ".masthead").getBoundingClientRect().bottom;
  if (top < 0) scrollBy(0, top);
}
