import { element, stats } from "../shared/dom.js";
import { count, fixed, percent } from "../shared/format.js";
import { isChromatic } from "../shared/gabor-colour.js";
import { isLocalised } from "../shared/gabor-function.js";
import { median } from "../shared/vectors.js";
import { fitSheet } from "./fitting.js";
import { Follower, rest } from "./follower.js";
import { hasTiles, isFinal, VIEWS, when } from "./runs.js";

/** @typedef {import("./runs.js").Run} Run */
/** @typedef {import("./runs.js").GaborFit} GaborFit */

/** @type {(fits: GaborFit[], counts: (fit: GaborFit) => boolean) => string} */
const share = (fits, counts) => percent(fits.filter(counts).length / fits.length);

/**
 * Under the names of the metrics that a run stores for its final basis.
 * @type {Record<string, (fits: GaborFit[], size: number) => string>}
 */
const SCORES = {
  median_r2: (fits) => fixed(median(fits.map(({ r2 }) => r2))),
  chromatic_share: (fits) => share(fits, isChromatic),
  gabor_share: (fits) => share(fits, ({ kind }) => kind === "gabor"),
  localised_share: (fits, size) => share(fits, (fit) => isLocalised(fit, size)),
  blob_share: (fits) => share(fits, ({ kind }) => kind === "blob"),
  pixel_share: (fits) => share(fits, ({ kind }) => kind === "pixel"),
};

/** The scores of the tiles that are on a sheet. */
export class Scoreline {
  #place;
  #follower;

  /** @param {HTMLElement} place */
  constructor(place) {
    this.#place = place;
    this.#follower = new Follower(place);
  }

  /**
   * @param {Run} run
   * @param {import("./runs.js").Frame} frame
   */
  show(run, frame) {
    /** @type {(text: (name: string) => string, note?: string) => void} */
    const print = (text, note = "") => {
      /** @type {[string, string][]} */
      const scores = Object.keys(SCORES)
        .filter((name) => name in run.measures)
        .map((name) => [run.measures[name][0], text(name)]);
      const distinct = frame.view !== "outputs" && run.curves.distinct?.[frame.checkpoint];
      if (distinct) scores.push([run.measures.distinct[0], count(distinct)]);
      const subject = `${run.tiles ? VIEWS[frame.view] : "Unit"}s ${when(run, frame)}${note}`;
      this.#place.replaceChildren(element("p", { class: "when" }, subject), stats(scores));
    };
    if (!hasTiles(run) || (frame.view === "basis" && isFinal(run, frame))) {
      print((name) => run.measures[name][1]);
      return this.#follower.cancel();
    }
    print(() => "…", ": fitting");
    this.#follower.follow(
      (isWanted) => rest().then(() => fitSheet(run, frame, isWanted)),
      (fits) =>
        print(
          (name) => SCORES[name](fits, run.shape[0]),
          fits.length < run.fits.length ? `: the ${count(fits.length)} begun` : "",
        ),
    );
  }
}
