import { element } from "./dom.js";
import { count } from "./format.js";

const FRAME_MILLISECONDS = 80;

/** A slider over a run's checkpoints, with a play button. */
export class TimeSlider {
  #button = element("button", { type: "button", class: "primary", "aria-label": "Play" });
  #range = element("input", { type: "range", min: 0, max: 0, "aria-label": "Checkpoint" });
  #readout = element("span");
  /** @type {(checkpoint: number) => string} */
  #describe = () => "";
  /** @type {ReturnType<typeof setInterval> | undefined} */
  #timer;
  #onChange;
  #frameMilliseconds;

  /**
   * @param {HTMLElement} container
   * @param {(checkpoint: number) => void} onChange called when the user, or playing, moves it
   * @param {number} [frameMilliseconds] how long playing rests on each checkpoint
   */
  constructor(container, onChange, frameMilliseconds = FRAME_MILLISECONDS) {
    this.#frameMilliseconds = frameMilliseconds;
    this.#onChange = onChange;
    container.classList.add("slider");
    container.replaceChildren(this.#button, this.#range, this.#readout);
    this.#button.addEventListener("click", () => (this.#timer ? this.pause() : this.play()));
    this.#range.addEventListener("input", () => {
      this.pause();
      this.#move(this.checkpoint);
    });
    this.disable("");
  }

  /**
   * Sets the checkpoints' times, and goes to the last.
   * @param {ArrayLike<number>} steps
   * @param {string} timeLabel what a step is, in the plural
   */
  setSteps(steps, timeLabel) {
    const total = count(steps[steps.length - 1]);
    this.setCheckpoints(steps.length, (at) => `${count(steps[at])} of ${total} ${timeLabel}`);
  }

  /**
   * The same, for checkpoints that are described in some other way.
   * @param {number} length
   * @param {(checkpoint: number) => string} describe
   */
  setCheckpoints(length, describe) {
    this.pause();
    this.#describe = describe;
    this.#range.max = String(length - 1);
    this.#range.disabled = this.#button.disabled = length < 2;
    this.checkpoint = length - 1;
  }

  /** @param {string} reason shown in place of the time */
  disable(reason) {
    this.setCheckpoints(1, () => reason);
  }

  get checkpoint() {
    return this.#range.valueAsNumber;
  }

  set checkpoint(checkpoint) {
    this.#range.valueAsNumber = checkpoint;
    this.#range.ariaValueText = this.#readout.textContent = this.#describe(this.checkpoint);
  }

  play() {
    this.pause();
    const last = Number(this.#range.max);
    if (this.checkpoint === last) this.#move(0);
    this.#button.ariaLabel = "Pause";
    this.#timer = setInterval(() => {
      this.#move(this.checkpoint + 1);
      if (this.checkpoint === last) this.pause();
    }, this.#frameMilliseconds);
  }

  pause() {
    clearInterval(this.#timer);
    this.#timer = undefined;
    this.#button.ariaLabel = "Play";
  }

  /** @param {number} checkpoint */
  #move(checkpoint) {
    this.checkpoint = checkpoint;
    this.#onChange(this.checkpoint);
  }
}
