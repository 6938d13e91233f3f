// What the visitor can take away: a link, a command, a picture and arrays.

import { find, say } from "../../shared/dom.js";
import { downloadNpz, downloadPng } from "../../shared/download.js";
import { commandFor } from "../settings/command.js";
import { fragmentOf } from "../settings/link.js";

/** @typedef {import("../run/live-run.js").LiveRun} LiveRun */
/** @typedef {import("../../shared/download.js").Tensor} Tensor */

export class Takeaway {
  #table;
  #link;
  #command;
  #png;
  #npz;
  /** @type {LiveRun | null} */
  #run = null;

  /**
   * @param {HTMLElement} root
   * @param {import("../settings/table.js").Table} table
   * @param {HTMLCanvasElement} sheet
   */
  constructor(root, table, sheet) {
    this.#table = table;
    this.#link = find(root, "#link");
    this.#command = find(root, "#command");
    this.#png = find(root, "#save-png", HTMLButtonElement);
    this.#npz = find(root, "#save-npz", HTMLButtonElement);
    const name = () => `live-${this.#run?.settings.method.name}`;
    this.#png.addEventListener("click", () => downloadPng(`${name()}.png`, sheet));
    this.#npz.addEventListener(
      "click",
      () => this.#run && downloadNpz(`${name()}.npz`, arraysOf(this.#run)),
    );
    for (const source of [this.#link, this.#command]) {
      find(root, `#copy-${source.id}`).addEventListener("click", () =>
        copy(source, find(root, "#copied")),
      );
    }
  }

  /**
   * @param {import("../settings/table.js").Settings | null} settings Of the run, if there is one.
   * @param {LiveRun | null} run
   */
  update(settings, run) {
    this.#run = run;
    this.#png.disabled = !run?.latest;
    this.#npz.disabled = !run?.latest || (!run.isUnderWay && run.isMeasuring);
    if (!settings) return;
    const texts = Object.fromEntries(
      Object.entries(settings.knobs).map(([name, value]) => [name, String(value)]),
    );
    say(this.#link, new URL(fragmentOf(this.#table, { ...settings, texts }), location.href).href);
    say(this.#command, commandFor(settings));
  }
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
 * @param {LiveRun} run
 * @returns {Record<string, Tensor>}
 */
function arraysOf(run) {
  const { frames, unitCount, dims, patchSize, measures, hasObjective, settings } = run;
  const latest = frames[frames.length - 1];
  const tiles = [unitCount, patchSize, patchSize];
  const perUnit = (/** @type {(unit: number) => number} */ value) => ({
    data: Float64Array.from({ length: unitCount }, (_, unit) => value(unit)),
    shape: [unitCount],
  });
  return {
    basis: { data: run.tiles(latest, "basis"), shape: tiles },
    filters: { data: run.tiles(latest, "filters"), shape: tiles },
    units: { data: latest.units, shape: [unitCount, dims] },
    steps: { data: Int32Array.from(frames, ({ step }) => step), shape: [frames.length] },
    r2: perUnit((unit) => measures[unit]?.gabor.r2),
    kurtosis: perUnit((unit) => measures[unit]?.kurtosis),
    variance: perUnit((unit) => measures[unit]?.sigma ** 2),
    ...(hasObjective && { expected_contrast: perUnit((unit) => measures[unit]?.objective) }),
    ...(settings.method.oneAtATime && {
      iterations: { data: Int32Array.from(latest.iterations), shape: [unitCount] },
      converged: { data: Uint8Array.from(latest.converged), shape: [unitCount] },
    }),
  };
}
