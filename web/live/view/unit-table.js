// A row of numbers for each unit that has finished, and their summary.

import { element, find, stats } from "../../shared/dom.js";
import { count, fixed, percent, significant } from "../../shared/format.js";
import { isGabor, isLocalised } from "../../shared/gabor.js";
import { median } from "../../shared/vectors.js";

/** @typedef {import("../run/live-run.js").LiveRun} LiveRun */
/** @typedef {[heading: string, cell: (unit: number) => string]} Column */

export class UnitTable {
  #root;
  #summary;
  #head;
  #body;
  /** @type {LiveRun | null} */
  #run = null;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
    this.#summary = find(root, "#summary");
    this.#head = find(root, "thead tr");
    this.#body = find(root, "tbody");
  }

  /** @param {LiveRun} run */
  update(run) {
    const columns = columnsOf(run);
    if (run !== this.#run) {
      this.#run = run;
      this.#head.replaceChildren(
        ...columns.map(([heading]) => element("th", { class: "number" }, heading)),
      );
      this.#body.replaceChildren();
    }
    this.#root.hidden = run.measures.length === 0;
    if (this.#body.children.length === run.measures.length) return;
    for (let unit = this.#body.children.length; unit < run.measures.length; unit++) {
      const cells = columns.map(([, cell]) => element("td", { class: "number" }, cell(unit)));
      this.#body.append(element("tr", {}, ...cells));
    }
    this.#summary.replaceChildren(stats(summaryOf(run)));
  }
}

/**
 * @param {LiveRun} run
 * @returns {Column[]}
 */
function columnsOf({ measures, latest, settings, hasObjective }) {
  /** @type {(Column | false)[]} */
  const columns = [
    ["unit", (unit) => count(unit + 1)],
    settings.method.oneAtATime && ["steps", (unit) => count(latest?.iterations[unit])],
    settings.method.oneAtATime && ["converged", (unit) => (latest?.converged[unit] ? "yes" : "no")],
    hasObjective && ["E[G]", (unit) => measures[unit].objective.toPrecision(4).replace("-", "−")],
    settings.knobs.whiten === false && ["σ", (unit) => fixed(measures[unit].sigma, 3)],
    ["excess kurtosis", (unit) => fixed(measures[unit].kurtosis)],
    ["Gabor R²", (unit) => fixed(measures[unit].gabor.r2)],
  ];
  return columns.filter((column) => column !== false);
}

/** @param {LiveRun} run */
function summaryOf({ measures, latest, settings, hasObjective, patchSize }) {
  const fits = measures.map(({ gabor }) => gabor);
  const total = measures.reduce((sum, { objective }) => sum + objective, 0);
  const steps = [...(latest?.iterations ?? [])].slice(0, measures.length);
  /** @type {([string, string] | false)[]} */
  const entries = [
    ["median Gabor R²", fixed(median(fits.map(({ r2 }) => r2)))],
    ["Gabors", percent(fits.filter(isGabor).length / fits.length)],
    ["localised", percent(fits.filter((fit) => isLocalised(fit, patchSize)).length / fits.length)],
    ["median excess kurtosis", fixed(median(measures.map(({ kurtosis }) => kurtosis)))],
    hasObjective && ["mean E[G]", significant(total / measures.length)],
    settings.method.oneAtATime && ["median steps", count(median(steps))],
  ];
  return entries.filter((entry) => entry !== false);
}
