// Long enough that a slider which is being dragged, or is playing, sets off no heavy work.
const REST_MILLISECONDS = 120;

/** Resolves when a slider that has not moved meanwhile can be taken to have stopped. */
export const rest = () => new Promise((resolve) => setTimeout(resolve, REST_MILLISECONDS));

/** A part of the page that follows the slider at its own pace, and is busy until it catches up. */
export class Follower {
  #place;
  #requests = 0;
  #queue = Promise.resolve();

  /** @param {HTMLElement} place */
  constructor(place) {
    this.#place = place;
  }

  /** For when the place has been brought up to date at once. */
  cancel() {
    this.#requests++;
    this.#place.ariaBusy = "false";
  }

  /**
   * One piece of work runs at a time, and only the last that was asked for is shown.
   * @template T
   * @param {(isWanted: () => boolean) => T | Promise<T>} work
   * @param {(result: T) => void} show
   */
  follow(work, show) {
    const request = ++this.#requests;
    const isWanted = () => request === this.#requests;
    this.#place.ariaBusy = "true";
    this.#queue = this.#queue.then(async () => {
      if (!isWanted()) return;
      try {
        const result = await work(isWanted);
        if (isWanted()) show(result);
      } catch (error) {
        this.#place.replaceChildren(`${/** @type {Error} */ (error).message} Reload the page.`);
      }
      if (isWanted()) this.#place.ariaBusy = "false";
    });
  }
}
