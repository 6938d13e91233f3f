// Holds the sheet back, so that a run which is over in a blink can be watched.

/** A run has about sixty checkpoints. */
const CHECKPOINT_MILLISECONDS = 50;

export class Unfolding {
  /** @type {number | null} The checkpoint to show, or null once it is over. */
  #at = null;
  #timer = 0;
  #onChange;
  #reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /** @param {import("../run/live-run.js").LiveRun} run */
  begin(run) {
    this.skip();
    if (this.#reducedMotion.matches) return;
    let due = 0;
    this.#at = 0;
    this.#timer = window.setInterval(() => {
      const last = run.frames.length - 1;
      if (last < 0) return run.isUnderWay || this.skip();
      // By the clock, since a busy or hidden tab misses ticks.
      due ||= performance.now();
      const steps = Math.floor((performance.now() - due) / CHECKPOINT_MILLISECONDS);
      due += steps * CHECKPOINT_MILLISECONDS;
      this.#at = Math.min(Number(this.#at) + steps, last);
      if (this.#at === last && !run.isUnderWay) this.skip();
      if (steps) this.#onChange();
    }, CHECKPOINT_MILLISECONDS / 2);
  }

  skip() {
    if (this.#at === null) return;
    clearInterval(this.#timer);
    this.#at = null;
    this.#onChange();
  }

  /**
   * The checkpoint to show, if that is not the run's latest frame.
   * @param {import("../run/live-run.js").LiveRun} run
   */
  checkpointOf({ frames }) {
    // A slow run's checkpoints come no faster than they are shown, and it is never held back.
    return this.#at !== null && this.#at < frames.length - 2 ? this.#at : null;
  }
}
