import { element } from "../shared/dom.js";
import { count, fixed } from "../shared/format.js";
import { TileSheet } from "../shared/sheet.js";
import { TimeSlider } from "../shared/slider.js";
import { median, rowsOf } from "../shared/vectors.js";
import { indexFrom, textFrom } from "./address.js";
import { portrait } from "./fits.js";
import { matchUnits } from "./matching.js";
import { Panel, UnknownRun } from "./panel.js";
import { loadJson, loadRun } from "./runs.js";

/** @typedef {import("./runs.js").Run & {tiles: import("./runs.js").Tiles}} Run */
/** @typedef {import("./address.js").Settings} Settings */
/** @typedef {import("./matching.js").Pair} Pair */
/** @typedef {{title: string, shown: string, files: [name: string, file: string][]}} Group */
/** @typedef {{run: Run, places: {unit: number, sign: number}[]}} Side */

const KEYS = ["a", "b"];
const ALIKE = 0.9;

/** Two runs on one slider, with matched units in the same places. */
export class CompareTab {
  #panel;
  #selects;
  #sheets;
  #slider;
  #groups;
  /** @type {Settings} */
  #settings = {};
  /** @type {{sides: Side[], pairs: Pair[], checkpoints: number} | undefined} */
  #loaded;

  /**
   * @param {HTMLElement} root
   * @param {import("./address.js").Change} change
   */
  constructor(root, change) {
    const panel = new Panel(root);
    this.#panel = panel;
    this.#selects = /** @type {HTMLSelectElement[]} */ (panel.parts("choice"));
    this.#selects.forEach((select, side) => {
      select.addEventListener("change", () =>
        change({ [KEYS[side]]: select.value, t: undefined, unit: undefined }),
      );
    });
    this.#sheets = panel.parts("sheet").map(
      (place, side) =>
        new TileSheet(place, {
          label: `Units of the ${side ? "second" : "first"} run`,
          onSelect: (unit) => change({ unit: textFrom(unit) }),
        }),
    );
    this.#slider = new TimeSlider(panel.part("slider"), (t) => change({ t: textFrom(t) }));
    this.#groups = this.#listRuns(root.dataset.runs ?? "");
  }

  /** @param {Settings} settings */
  show(settings) {
    const isSame = this.#loaded && KEYS.every((key) => settings[key] === this.#settings[key]);
    this.#settings = settings;
    if (isSame) return this.#showMoment();
    this.pause();
    this.#loaded = undefined;
    return this.#panel.present(
      async (isWanted) => {
        const groups = await this.#groups;
        const files = new Map(groups.flatMap((group) => group.files));
        const usual = [...new Set([...groups.map(({ shown }) => shown), ...files.keys()])];
        const runs = KEYS.map(async (key, side) => {
          const name = settings[key] || (usual[side] ?? usual[0]);
          if (isWanted()) this.#selects[side].value = name;
          const file = files.get(name);
          if (!file) throw new UnknownRun(name);
          return /** @type {Run} */ (await loadRun(file));
        });
        return Promise.all([Promise.all(runs), import("../shared/charts.js")]);
      },
      ([runs, { lineChart }]) => this.#showRuns(runs, lineChart),
    );
  }

  pause() {
    this.#slider.pause();
  }

  /** @param {string} file */
  async #listRuns(file) {
    /** @type {Group[]} */
    const groups = await loadJson(file);
    for (const select of this.#selects) {
      for (const { title, files } of groups) {
        const options = files.map(([name]) => new Option(name, name));
        select.append(element("optgroup", { label: title }, ...options));
      }
    }
    return groups;
  }

  /**
   * @param {Run[]} runs
   * @param {typeof import("../shared/charts.js").lineChart} lineChart
   */
  #showRuns(runs, lineChart) {
    const panel = this.#panel;
    const [first, second] = runs.map(({ tiles, steps }) => tiles.at("basis", steps.length - 1));
    const pairs = runs[0].size === runs[1].size ? matchUnits(first, second, runs[0].size) : [];
    const sides = [
      arrange(
        runs[0],
        pairs.map((pair) => ({ unit: pair.first, sign: 1 })),
      ),
      arrange(
        runs[1],
        pairs.map((pair) => ({ unit: pair.second, sign: pair.cosine < 0 ? -1 : 1 })),
      ),
    ];
    const checkpoints = Math.max(...runs.map((run) => (run.hasHistory ? run.steps.length : 1)));
    this.#loaded = { sides, pairs, checkpoints };
    this.#slider.setCheckpoints(checkpoints, (at) =>
      runs.map((run) => timeText(run, ownCheckpoint(run, at, checkpoints))).join(" · "),
    );
    panel.parts("scores").forEach((place, side) => {
      place.textContent = runs[side].scores.map((score) => score.join(" ")).join(" · ");
    });
    panel.part("matches").hidden = pairs.length === 0;
    panel.part("unmatched").hidden = pairs.length > 0;
    const cosines = pairs.map(({ cosine }) => Math.abs(cosine));
    panel.part("summary").textContent =
      `${count(cosines.filter((cosine) => cosine >= ALIKE).length)} of ${count(pairs.length)} ` +
      `have |cos| ≥ ${ALIKE}, and the median is ${fixed(median(cosines))}.`;
    lineChart(panel.part("cosines"), {
      series: [{ x: cosines.map((_, pair) => pair + 1), y: cosines }],
      x: { label: "pairs, best first" },
      y: { label: "|cos|", domain: [0, 1] },
    });
    this.#showMoment();
  }

  #showMoment() {
    if (!this.#loaded) return;
    const { sides, pairs, checkpoints } = this.#loaded;
    const at = indexFrom(this.#settings.t, checkpoints) ?? checkpoints - 1;
    const most = Math.max(...sides.map(({ places }) => places.length));
    const chosen = indexFrom(this.#settings.unit, most) ?? 0;
    this.#slider.checkpoint = at;
    const portraits = sides.flatMap(({ run, places }, side) => {
      const checkpoint = ownCheckpoint(run, at, checkpoints);
      const tiles = rowsOf(run.tiles.at("basis", checkpoint), run.size ** 2);
      const arranged = new Float32Array(tiles.length * run.size ** 2);
      places.forEach(({ unit, sign }, place) => {
        if (sign < 0) for (let i = 0; i < tiles[unit].length; i++) tiles[unit][i] *= -1;
        arranged.set(tiles[unit], place * run.size ** 2);
      });
      this.#sheets[side].draw(arranged, run.size, Math.ceil(Math.sqrt(most)));
      this.#sheets[side].selected = chosen;
      const unit = places[chosen]?.unit;
      if (unit === undefined) return [];
      return portrait(tiles[unit], run.size, `unit ${unit + 1}, R² ${fixed(run.gabors.r2[unit])}`);
    });
    this.#panel.part("pair").replaceChildren(...portraits);
    this.#panel.part("pair-caption").textContent = pairs[chosen]
      ? `The chosen pair. At the end of the runs, its |cos| is ${fixed(Math.abs(pairs[chosen].cosine))}.`
      : "The chosen unit has no partner.";
  }
}

/**
 * The matched units, then the others.
 * @param {Run} run
 * @param {Side["places"]} matched
 * @returns {Side}
 */
function arrange(run, matched) {
  const taken = new Set(matched.map(({ unit }) => unit));
  const others = [...run.gabors.r2.keys()].filter((unit) => !taken.has(unit));
  return { run, places: [...matched, ...others.map((unit) => ({ unit, sign: 1 }))] };
}

/**
 * The run's checkpoint that is as far through it as the slider is.
 * @param {Run} run
 * @param {number} at
 * @param {number} checkpoints
 */
function ownCheckpoint({ steps, hasHistory }, at, checkpoints) {
  const share = hasHistory && checkpoints > 1 ? at / (checkpoints - 1) : 1;
  return Math.round(share * (steps.length - 1));
}

/**
 * @param {Run} run
 * @param {number} checkpoint
 */
function timeText({ steps, hasHistory }, checkpoint) {
  return hasHistory
    ? `step ${count(steps[checkpoint])} of ${count(steps.at(-1))}`
    : "final basis only";
}
