// Page 01: shows the tab that the address names.
import { find } from "../shared/dom.js";
import { tabs } from "../shared/tabs.js";
import { Journal, parse } from "./address.js";
import { CompareTab } from "./compare-tab.js";
import { MethodTab } from "./method-tab.js";

/** @typedef {import("./address.js").Address} Address */
/** @typedef {import("./address.js").Settings} Settings */

const PANEL = '[role="tabpanel"]';
const GESTURES = ["t", "unit"];

/** @type {Map<string, MethodTab | CompareTab | null>} */
const opened = new Map();
/** @type {Map<string, Settings>} */
const lastSettings = new Map();
let currentTab = "";

const journal = new Journal(travel);
const showPanel = tabs(find(document, '[role="tablist"]'), (tab) => {
  const address = { tab, settings: lastSettings.get(tab) ?? {} };
  journal.record(address);
  show(address);
  scrollToTop();
});
travel(parse(location.hash));

/**
 * Goes to a tab, or to an element within one.
 * @param {Address} address
 */
function travel({ tab, settings }) {
  const target = document.getElementById(tab);
  const panel = target?.closest(PANEL) ?? find(document, PANEL);
  const isNewTab = panel.id !== currentTab;
  show({ tab: panel.id, settings });
  if (target && target !== panel) target.scrollIntoView();
  else if (isNewTab) scrollToTop();
}

/** @param {Address} address */
function show({ tab, settings }) {
  if (tab !== currentTab) {
    opened.get(currentTab)?.pause();
    currentTab = tab;
    showPanel(tab);
  }
  if (!opened.has(tab)) opened.set(tab, open(find(document, `[id="${tab}"]`)));
  lastSettings.set(tab, settings);
  opened.get(tab)?.show(settings);
}

/** @param {HTMLElement} panel */
function open(panel) {
  /** @param {Settings} changes */
  function change(changes) {
    const address = { tab: panel.id, settings: { ...lastSettings.get(panel.id), ...changes } };
    const gesture = String(Object.keys(changes));
    journal.record(address, GESTURES.includes(gesture) ? gesture : undefined);
    show(address);
  }

  drawFixedCharts(panel);
  if (panel.dataset.method) return new MethodTab(panel, change);
  return panel.dataset.runs ? new CompareTab(panel, change) : null;
}

/**
 * The charts that a template describes in full.
 * @param {HTMLElement} panel
 */
function drawFixedCharts(panel) {
  panel.querySelectorAll("[data-chart]").forEach(async (place) => {
    const { lineChart } = await import("../shared/charts.js");
    lineChart(
      /** @type {HTMLElement} */ (place),
      JSON.parse(place.getAttribute("data-chart") ?? ""),
    );
  });
}

/** To the top of the tab, if the page is scrolled past it. */
function scrollToTop() {
  const top = find(document, ".masthead").getBoundingClientRect().bottom;
  if (top < 0) scrollBy(0, top);
}
