// Page 01: shows the tab that the address names.
import { find } from "../shared/dom.js";
import { Journal } from "../shared/journal.js";
import { nameThePage, tabs } from "../shared/tabs.js";
import { href, parse } from "./address.js";
import { colourTab } from "./colour-tab.js";
import { CompareTab } from "./compare-tab.js";
import { methodTab } from "./method-tab.js";
import { fillIn } from "./prose.js";

/** @typedef {import("./address.js").Address} Address */
/** @typedef {import("./address.js").Settings} Settings */

const PANEL = '[role="tabpanel"]';
const GESTURES = ["t", "unit"];

/** @type {Map<string, ReturnType<typeof open>>} */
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

/**
 * Goes to a tab, or to an element within one.
 * @param {Address} address
 */
async function travel({ tab, settings }) {
  const id = CSS.escape(tab);
  const named = document.querySelector(`[id="${id}"], [data-ids~="${id}"]`)?.closest(PANEL);
  const panel = named ?? find(document, PANEL);
  const isNewTab = panel.id !== currentTab;
  const shown = show({ tab: panel.id, settings });
  if (tab && !named) {
    missing.textContent = `This site has no tab or section “${tab}”, so here is its overview.`;
    missing.hidden = false;
  }
  if (isNewTab) scrollToTop();
  await shown;
  if (named && named.id !== tab) document.getElementById(tab)?.scrollIntoView();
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
  await Promise.all([opened.get(tab)?.show(settings), isFirstVisit && fillIn(panel)]);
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

  if (panel.dataset.method) return methodTab(panel, change);
  if (panel.dataset.colour) return colourTab(panel, change);
  return panel.dataset.runs ? new CompareTab(panel, change) : null;
}

/** To the top of the tab, if the page is scrolled past it. */
function scrollToTop() {
  const top = find(document, ".masthead").getBoundingClientRect().bottom;
  if (top < 0) scrollBy(0, top);
}
