import { dot, rowsOf } from "../../shared/vectors.js";

/** @typedef {import("./live-run.js").Frame} Frame */

/** Only steering makes so many. */
const MOST_FRAMES = 400;

/** A run's checkpoints, followed by its latest frame if that is not one of them. */
export class History {
  /** @type {Frame[]} */
  frames = [];
  #dims;
  #flipsSigns;

  /**
   * @param {number} dims
   * @param {boolean} flipsSigns Whether the method's steps may turn a unit into its negative.
   */
  constructor(dims, flipsSigns) {
    this.#dims = dims;
    this.#flipsSigns = flipsSigns;
  }

  /** @param {Frame} frame */
  add(frame) {
    const previous = this.frames.at(-1);
    if (previous && this.#flipsSigns) this.#carrySigns(previous, frame);
    if (previous && !previous.checkpoint) this.frames.pop();
    if (this.frames.length >= MOST_FRAMES) this.frames = this.frames.filter((_, i) => i % 2 === 0);
    this.frames.push(frame);
  }

  /**
   * A unit that is still learning takes the sign of its past, so that it does not flicker.
   * One that has finished keeps its own, which an odd G depends on, and its past gives way,
   * unless it has finished before: steering must not turn it over.
   * @param {Frame} previous
   * @param {Frame} frame
   */
  #carrySigns(previous, frame) {
    const before = rowsOf(previous.units, this.#dims);
    rowsOf(frame.units, this.#dims).forEach((vector, unit) => {
      if (dot(vector, before[unit]) >= 0) return;
      const hasJustFinished = unit < frame.found && !frame.isSteered;
      for (const { units, filters } of hasJustFinished ? this.frames : [frame]) {
        for (const matrix of new Set([units, filters])) {
          for (let i = unit * this.#dims; i < (unit + 1) * this.#dims; i++) matrix[i] *= -1;
        }
      }
    });
  }
}
