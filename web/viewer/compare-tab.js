import { element } from "../shared/dom.js";
import { count, fixed } from "../shared/format.js";
import { TileSheet } from "../shared/sheet.js";
import { TimeSlider } from "../shared/slider.js";
import { inOrder, paintTiles } from "../shared/tiles.js";
import { dot, median, norm, rowsOf } from "../shared/vectors.js";
import { indexFrom, textFrom } from "./address.js";
import { fitUnit } from "./fitting.js";
import { Follower } from "./follower.js";
import { matchUnits } from "./matching.js";
import { Panel, UnknownRun } from "./panel.js";
import { loadJson, loadRun } from "./runs.js";
import { Scoreline } from "./scoreline.js";

/** @typedef {import("./runs.js").TiledRun} Run */
/** @typedef {import("./address.js").Settings} Settings */
/** @typedef {import("./matching.js").Pair} Pair */
/** @typedef {{title: string, shown: string, files: [name: string, file: string | null][]}} Group A run without tiles has no file. */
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
  #scorelines;
  #follower;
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
    this.#scorelines = panel.parts("scores").map((place) => new Scoreline(place));
    this.#follower = new Follower(panel.part("pair-caption"));
    for (const sheet of panel.parts("sheet")) {
      sheet.addEventListener("click", () =>
        panel.part("pair").scrollIntoView({ block: "nearest" }),
      );
    }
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
        const usual = [...new Set([...groups.map(({ shown }) => shown), ...files.keys()])].filter(
          (name) => files.get(name),
        );
        const runs = KEYS.map(async (key, side) => {
          const name = settings[key] || (usual[side] ?? usual[0]);
          if (isWanted()) this.#selects[side].value = name;
          const file = files.get(name);
          if (file === null) throw new UnknownRun(name, `“${name}” has no tiles to compare.`);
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
        const options = files.flatMap(([name, file]) => (file ? new Option(name, name) : []));
        if (options.length) select.append(element("optgroup", { label: title }, ...options));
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
    const canMatch = String(runs[0].shape) === String(runs[1].shape);
    const pairs = canMatch ? matchUnits(first, second, runs[0].tiles.length) : [];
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
    panel.part("matches").hidden = pairs.length === 0;
    panel.part("unmatched").hidden = pairs.length > 0;
    const cosines = pairs.map(({ cosine }) => Math.abs(cosine));
    const alike = cosines.filter((cosine) => cosine >= ALIKE).length;
    for (const sheet of this.#sheets) sheet.veiledFrom = pairs.length ? alike : null;
    panel.part("summary").textContent =
      `At the end of the runs, ${count(alike)} of ${count(pairs.length)} pairs have ` +
      `|cos| ≥ ${ALIKE}, and the median is ${fixed(median(cosines))}.`;
    lineChart(panel.part("cosines"), {
      series: [{ x: cosines.map((_, pair) => pair + 1), y: cosines }],
      x: { label: "pairs, best first" },
      y: { label: "final |cos|", domain: [0, 1] },
      rules: [{ y: ALIKE }, { x: alike + 0.5 }],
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
    const enlarged = /** @type {HTMLCanvasElement[]} */ (this.#panel.parts("enlarged"));
    const pair = sides.map(({ run, places }, side) => {
      /** @type {import("./runs.js").Frame} */
      const frame = { view: "basis", checkpoint: ownCheckpoint(run, at, checkpoints) };
      const all = inOrder(
        run.tiles.at("basis", frame.checkpoint),
        places.map(({ unit }) => unit),
      );
      const tiles = rowsOf(all, run.tiles.length);
      tiles.forEach((tile, place) => {
        if (places[place].sign < 0) for (let i = 0; i < tile.length; i++) tile[i] *= -1;
      });
      this.#sheets[side].draw(all, run.shape, Math.ceil(Math.sqrt(most)));
      this.#sheets[side].selected = chosen;
      this.#scorelines[side].show(run, frame);
      const tile = tiles[chosen] ?? new Float32Array(run.tiles.length);
      paintTiles(enlarged[side], tile, run.shape);
      return { run, frame, tile, unit: places[chosen]?.unit };
    });
    const [a, b] = pair.map(({ tile }) => tile);
    const likeness = pairs[chosen]
      ? `|cos| ${fixed(Math.abs(dot(a, b)) / norm(a) / norm(b))}`
      : "no partner";
    this.#follower.follow(
      () => Promise.all(pair.map(({ run, frame, unit }) => describe(run, frame, unit))),
      ([first, second]) => {
        const lines = [first, second, likeness].map((text) => element("div", {}, text));
        this.#panel.part("pair-caption").replaceChildren(...lines);
      },
    );
  }
}

/**
 * @param {Run} run
 * @param {import("./runs.js").Frame} frame
 * @param {number | undefined} unit
 */
async function describe(run, frame, unit) {
  if (unit === undefined) return "";
  const fit = await fitUnit(run, frame, unit);
  return `unit ${unit + 1}, ${fit ? `R² ${fixed(fit.r2)}` : "not begun"}`;
}

/**
 * The matched units, then the others.
 * @param {Run} run
 * @param {Side["places"]} matched
 * @returns {Side}
 */
function arrange(run, matched) {
  const taken = new Set(matched.map(({ unit }) => unit));
  const others = [...run.fits.keys()].filter((unit) => !taken.has(unit));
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
