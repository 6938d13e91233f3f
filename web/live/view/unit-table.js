// A row of numbers for each unit of the frame on show, and their summary.

import { element, find, say, stats } from "../../shared/dom.js";
import { count, fixed, percent, significant } from "../../shared/format.js";
import { isGabor, isLocalised } from "../../shared/gabor.js";
import { colourName, isChromatic } from "../../shared/gabor-colour.js";
import { isColour, sideOf } from "../../shared/shape.js";
import { offerTables } from "../../shared/table-export.js";
import { median } from "../../shared/vectors.js";
import { allMeasuresOf, isWhole } from "../run/measurer.js";

/** @typedef {import("../run/live-run.js").Frame} Frame */
/** @typedef {import("../run/live-run.js").LiveRun} LiveRun */
/** @typedef {Required<import("../run/measurer.js").Measures>} Measures */
/** @typedef {[heading: string, cell: (measures: Measures, unit: number) => string]} Column */

export class UnitTable {
  #root;
  #time;
  #summary;
  #head;
  #body;
  /** @type {Measures[]} */
  #rows = [];

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
    this.#time = find(root, "#units-time");
    this.#summary = find(root, "#summary");
    this.#head = find(root, "thead tr");
    this.#body = find(root, "tbody");
    offerTables(root);
  }

  /**
   * @param {LiveRun} run
   * @param {Frame | undefined} frame
   */
  update(run, frame) {
    const all = frame ? allMeasuresOf(run, frame) : [];
    const firstGap = all.findIndex((measures) => !isWhole(measures));
    const rows = /** @type {Measures[]} */ (firstGap < 0 ? all : all.slice(0, firstGap));
    this.#root.hidden = rows.length === 0;
    if (!frame || !rows.length) return;
    const share = rows.length < run.unitCount ? `${rows.length} of ${run.unitCount} units, ` : "";
    say(this.#time, `${share}${share ? "as" : "As"} at step ${count(frame.step)}.`);

    const isExtension = this.#rows.every((measures, unit) => measures === rows[unit]);
    if (isExtension && rows.length === this.#rows.length) return;
    if (!isExtension) this.#body.replaceChildren();
    const columns = columnsOf(run, frame);
    this.#head.replaceChildren(
      ...columns.map(([heading]) => element("th", { class: "number" }, heading)),
    );
    for (let unit = this.#body.children.length; unit < rows.length; unit++) {
      const cells = columns.map(([, cell]) =>
        element("td", { class: "number" }, cell(rows[unit], unit)),
      );
      this.#body.append(element("tr", {}, ...cells));
    }
    this.#summary.replaceChildren(stats(summaryOf(run, frame, rows)));
    this.#rows = rows;
  }
}

/**
 * @param {LiveRun} run
 * @param {Frame} frame
 * @returns {Column[]}
 */
function columnsOf({ settings, hasObjective, shape }, { iterations, converged }) {
  /** @type {(Column | false)[]} */
  const columns = [
    ["unit", (_, unit) => count(unit + 1)],
    settings.method.oneAtATime && ["steps", (_, unit) => count(iterations[unit])],
    settings.method.oneAtATime && ["converged", (_, unit) => (converged[unit] ? "yes" : "no")],
    hasObjective && ["E[G]", (of) => of.distribution.objective.toPrecision(4).replaceAll("-", "−")],
    settings.knobs.whiten === false && ["σ", (of) => fixed(of.distribution.sigma, 3)],
    ["excess kurtosis", (of) => fixed(of.distribution.kurtosis)],
    ["Gabor R²", (of) => fixed(of.gabor.r2)],
    isColour(shape) && ["colour", (of) => colourName(of.gabor)],
  ];
  return columns.filter((column) => column !== false);
}

/**
 * @param {LiveRun} run
 * @param {Frame} frame
 * @param {Measures[]} rows
 */
function summaryOf({ settings, hasObjective, shape }, { iterations }, rows) {
  const fits = rows.map(({ gabor }) => gabor);
  const distributions = rows.map(({ distribution }) => distribution);
  const total = distributions.reduce((sum, { objective }) => sum + objective, 0);
  const steps = [...iterations].slice(0, rows.length);
  /** @type {([string, string] | false)[]} */
  const entries = [
    ["median Gabor R²", fixed(median(fits.map(({ r2 }) => r2)))],
    ["Gabors", percent(fits.filter(isGabor).length / fits.length)],
    [
      "localised",
      percent(fits.filter((fit) => isLocalised(fit, sideOf(shape))).length / fits.length),
    ],
    isColour(shape) && ["chromatic", `${fits.filter(isChromatic).length} of ${fits.length}`],
    ["median excess kurtosis", fixed(median(distributions.map(({ kurtosis }) => kurtosis)))],
    hasObjective && ["mean E[G]", significant(total / rows.length)],
    settings.method.oneAtATime && ["median steps", count(median(steps))],
  ];
  return entries.filter((entry) => entry !== false);
}
