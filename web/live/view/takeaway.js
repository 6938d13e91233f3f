// What the visitor can take away: the controls' link and command, and the sheet's picture and arrays.

import { find, say } from "../../shared/dom.js";
import { downloadNpz, downloadPng } from "../../shared/download.js";
import { count } from "../../shared/format.js";
import { isColour } from "../../shared/shape.js";
import { allMeasuresOf } from "../run/measurer.js";
import { commandFor } from "../settings/command.js";
import { fragmentOf } from "../settings/link.js";
import { draftOf, isOwn } from "../settings/table.js";

/** @typedef {import("../run/live-run.js").Frame} Frame */
/** @typedef {import("../run/live-run.js").LiveRun} LiveRun */
/** @typedef {import("../settings/table.js").Settings} Settings */
/** @typedef {import("../../shared/download.js").Tensor} Tensor */

export class Takeaway {
  #table;
  #link;
  #command;
  #copyButtons;
  #copied;
  #linkNote;
  #filesNote;
  #png;
  #npz;
  /** @type {{run: LiveRun, frame: Frame} | undefined} */
  #shown;

  /**
   * @param {HTMLElement} root
   * @param {import("../settings/table.js").Table} table
   * @param {() => HTMLCanvasElement} sheet
   */
  constructor(root, table, sheet) {
    this.#table = table;
    this.#link = find(root, "#link");
    this.#command = find(root, "#command");
    this.#copied = find(root, "#copied");
    this.#linkNote = find(root, "#link-note");
    this.#filesNote = find(root, "#files-note");
    this.#png = find(root, "#save-png", HTMLButtonElement);
    this.#npz = find(root, "#save-npz", HTMLButtonElement);
    const name = () => `live-${this.#shown?.run.settings.method.name}`;
    this.#png.addEventListener("click", () => downloadPng(`${name()}.png`, sheet()));
    this.#npz.addEventListener(
      "click",
      () => this.#shown && downloadNpz(`${name()}.npz`, arraysOf(this.#shown)),
    );
    this.#copyButtons = [this.#link, this.#command].map((source) => {
      const button = find(root, `#copy-${source.id}`, HTMLButtonElement);
      button.addEventListener("click", () => copy(source, this.#copied));
      return button;
    });
  }

  /**
   * @param {Settings | null} settings Those in the controls, if they can be run.
   * @param {LiveRun | null} run
   * @param {boolean} isStale Whether the run has other settings.
   */
  offerSettings(settings, run, isStale) {
    const link =
      settings && new URL(fragmentOf(this.#table, draftOf(settings)), location.href).href;
    if ((link ?? "") !== this.#link.textContent) this.#copied.textContent = "";
    say(this.#link, link ?? "");
    say(this.#command, settings ? commandFor(settings) : "");
    say(this.#linkNote, meaningOf(settings, run, isStale));
    for (const button of this.#copyButtons) button.disabled = !settings;
  }

  /**
   * @param {LiveRun} run
   * @param {Frame | undefined} frame
   * @param {boolean} isMeasuring
   */
  offerFrame(run, frame, isMeasuring) {
    this.#shown = frame && { run, frame };
    this.#png.disabled = !frame;
    this.#npz.disabled = !frame || (isMeasuring && !run.isUnderWay);
    const isEarlier = frame && frame !== run.latest;
    const note = `The files are of step ${count(frame?.step)}, where the slider is.`;
    say(this.#filesNote, isEarlier ? note : "");
  }
}

/**
 * @param {Settings | null} settings
 * @param {LiveRun | null} run
 * @param {boolean} isStale
 */
function meaningOf(settings, run, isStale) {
  if (!settings) return "There is no link or command until the objective and settings can be run.";
  const pictures = isOwn(settings.images) ? " It does not carry your pictures." : "";
  if (isStale) return `This link has the settings as they are now, not the sheet's.${pictures}`;
  if (run?.isSteered) {
    return `This link gives a fresh run at the current values. The sheet was steered here, so its units may differ.${pictures}`;
  }
  return `This link reproduces the run.${pictures}`;
}

/**
 * @param {HTMLElement} source
 * @param {HTMLElement} outcome
 */
async function copy(source, outcome) {
  try {
    await navigator.clipboard.writeText(source.textContent);
    outcome.textContent = `The ${source.id} is copied.`;
  } catch {
    getSelection()?.selectAllChildren(source);
    outcome.textContent = `This browser does not let the page copy, so the ${source.id} is selected.`;
  }
}

/**
 * Named as `gaborlab export` names them. A unit that has not been measured has NaN.
 * @param {{run: LiveRun, frame: Frame}} shown
 * @returns {Record<string, Tensor>}
 */
function arraysOf({ run, frame }) {
  const { unitCount, dims, shape, hasObjective, settings } = run;
  const steps = run.frames.map(({ step }) => step).filter((step) => step < frame.step);
  const measures = allMeasuresOf(run, frame);
  const tiles = [unitCount, ...shape];
  /** @param {(measures: import("../run/measurer.js").Measures) => number | undefined} value */
  const perUnit = (value) => ({
    data: Float64Array.from({ length: unitCount }, (_, unit) => value(measures[unit] ?? {}) ?? NaN),
    shape: [unitCount],
  });
  return {
    basis: { data: run.tiles(frame, "basis"), shape: tiles },
    filters: { data: run.tiles(frame, "filters"), shape: tiles },
    units: { data: frame.units, shape: [unitCount, dims] },
    steps: { data: Int32Array.of(...steps, frame.step), shape: [steps.length + 1] },
    r2: perUnit(({ gabor }) => gabor?.r2),
    ...(isColour(shape) && { chroma: perUnit(({ gabor }) => gabor?.chroma) }),
    kurtosis: perUnit(({ distribution }) => distribution?.kurtosis),
    variance: perUnit(({ distribution }) => distribution && distribution.sigma ** 2),
    ...(hasObjective && { expected_contrast: perUnit((of) => of.distribution?.objective) }),
    ...(settings.method.oneAtATime && {
      iterations: { data: Int32Array.from(frame.iterations), shape: [unitCount] },
      converged: { data: Uint8Array.from(frame.converged), shape: [unitCount] },
    }),
  };
}
