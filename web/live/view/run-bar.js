// Run, pause and stop, and the words that say how the run is going.

import { find, say } from "../../shared/dom.js";
import { count, fixed } from "../../shared/format.js";
import { adviceFor } from "../run/advice.js";

/** @typedef {import("../run/live-run.js").LiveRun} LiveRun */

const STATES = {
  running: "Running",
  finished: "Finished",
  stopped: "Stopped",
  diverged: "Diverged",
  failed: "Failed",
};

export class RunBar {
  #root;
  #run;
  #pause;
  #stop;
  #state;
  #figures;
  #progress;
  #advice;

  /**
   * `root.dataset.state` follows the run's.
   * @param {HTMLElement} root
   * @param {{run: () => void, pause: () => void, stop: () => void}} actions
   */
  constructor(root, actions) {
    this.#root = root;
    const button = (/** @type {keyof typeof actions} */ name) => {
      const found = find(root, `#${name}`, HTMLButtonElement);
      found.addEventListener("click", actions[name]);
      return found;
    };
    this.#run = button("run");
    this.#pause = button("pause");
    this.#stop = button("stop");
    this.#state = find(root, "#state");
    this.#figures = find(root, "#figures");
    this.#progress = find(root, "progress", HTMLProgressElement);
    this.#advice = find(root, "#advice");
    this.#run.disabled = false;
    this.#state.textContent = "Ready";
  }

  /** On a phone, the button can be pressed while the sheet is off the screen. */
  reveal() {
    if (this.#progress.getBoundingClientRect().top > 0.75 * innerHeight) {
      this.#state.scrollIntoView();
    }
  }

  /** @param {LiveRun} run */
  update(run) {
    const { state, paused, isUnderWay, stage } = run;
    if (
      !isUnderWay &&
      [this.#pause, this.#stop].some((button) => button === document.activeElement)
    ) {
      this.#run.focus({ preventScroll: true });
    }
    this.#root.dataset.state = paused ? "paused" : state;
    this.#pause.disabled = this.#stop.disabled = !isUnderWay;
    this.#progress.value = state === "preparing" ? stage.done : shareDone(run);
    say(this.#run, isUnderWay ? "Restart" : "Run");
    say(this.#pause, paused ? "Resume" : "Pause");
    say(this.#state, paused ? "Paused" : state === "preparing" ? `${stage.stage}…` : STATES[state]);
    say(this.#figures, figuresOf(run));
    say(this.#advice, adviceFor(run));
    this.#advice.classList.toggle("error", state === "failed" || state === "diverged");
  }
}

/** @param {LiveRun} run */
function shareDone({ latest, settings, unitCount }) {
  if (!latest) return 0;
  return settings.method.oneAtATime ? latest.found / unitCount : latest.step / settings.knobs.steps;
}

/** @param {LiveRun} run */
function figuresOf({ latest, settings, unitCount }) {
  if (!latest) return "";
  const { step, found, seconds } = latest;
  const done = settings.method.oneAtATime
    ? `${count(found)} of ${count(unitCount)} units · ${count(step)} ${step === 1 ? "step" : "steps"}`
    : `${count(step)} of ${count(settings.knobs.steps)} steps`;
  const pace = step / seconds;
  return `${done} · ${fixed(seconds, 1)} s · ${fixed(pace, pace < 10 ? 1 : 0)} steps a second`;
}
