// This visit's runs, as thumbnails that can be compared and brought back.

import { element, find, say } from "../../shared/dom.js";
import { paintTiles } from "../../shared/tiles.js";
import { scoreOf } from "../run/measurer.js";
import { isOwn } from "../settings/table.js";
import { spell } from "./run-bar.js";

/** @typedef {import("../run/live-run.js").LiveRun} LiveRun */

/** Each holds its checkpoints, which can come to 100 MB. */
const MOST_RUNS = 12;
const COLUMNS = 4;

export class RunStrip {
  #root;
  #list;
  #onChoose;
  /** @type {Map<LiveRun, Thumbnail>} */
  #thumbnails = new Map();

  /**
   * @param {HTMLElement} root
   * @param {(run: LiveRun) => void} onChoose
   */
  constructor(root, onChoose) {
    this.#root = root;
    this.#list = find(root, "div");
    this.#onChoose = onChoose;
  }

  get runs() {
    return [...this.#thumbnails.keys()];
  }

  /** @param {LiveRun} shown It joins the strip once it has units. */
  update(shown) {
    if (shown.latest && !this.#thumbnails.has(shown)) this.#add(shown);
    for (const [run, thumbnail] of this.#thumbnails) {
      thumbnail.button.ariaPressed = String(run === shown);
      thumbnail.update(run);
    }
  }

  /** @param {LiveRun} run */
  #add(run) {
    const thumbnail = new Thumbnail();
    thumbnail.button.addEventListener("click", () => this.#onChoose(run));
    this.#list.prepend(thumbnail.button);
    this.#list.scrollLeft = 0;
    this.#thumbnails.set(run, thumbnail);
    this.#root.hidden = false;
    for (const old of this.runs.slice(0, -MOST_RUNS)) {
      this.#thumbnails.get(old)?.button.remove();
      this.#thumbnails.delete(old);
    }
  }
}

class Thumbnail {
  #canvas = element("canvas", { class: "pixels", "aria-hidden": "true" });
  #objective = element("code");
  #method = element("span");
  #score = element("b");
  button = element(
    "button",
    { type: "button" },
    this.#canvas,
    this.#objective,
    this.#method,
    this.#score,
  );
  /** @type {import("../run/live-run.js").Frame | undefined} */
  #painted;
  #isFinal = false;

  /** @param {LiveRun} run */
  update(run) {
    const { latest, settings, shape, unitCount, state, isUnderWay } = run;
    if (!latest || (latest === this.#painted && this.#isFinal)) return;
    if (!this.#painted || (latest !== this.#painted && !isUnderWay)) {
      const tiles = run.tiles(latest, "basis", 0, COLUMNS ** 2);
      paintTiles(this.#canvas, tiles, shape, Math.min(COLUMNS, Math.ceil(unitCount ** 0.5)));
      this.#painted = latest;
    }
    const { method, images, contrast, knobs } = settings;
    const score = isUnderWay ? undefined : scoreOf(run, latest);
    this.#isFinal = !!score?.isExact;
    say(this.#objective, contrast);
    say(this.#method, method.title);
    const words = [score && `R² ${spell(score)}`, state !== "finished" && state];
    say(this.#score, words.filter(Boolean).join(", "));
    const values = Object.entries(knobs).map(([name, value]) => `${name}=${value}`);
    this.button.title = [contrast, isOwn(images) ? "your pictures" : images, ...values].join("\n");
  }
}
