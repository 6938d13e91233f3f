// Run, pause and stop, and the words that say how the run is going.

import { find, say } from "../../shared/dom.js";
import { count, fixed } from "../../shared/format.js";
import { adviceFor } from "../run/advice.js";

/** @typedef {import("../run/live-run.js").LiveRun} LiveRun */
/** @typedef {import("../run/advice.js").Remedy} Remedy */

const STATES = {
  running: "Running",
  finished: "Finished",
  stopped: "Stopped",
  diverged: "Diverged",
  failed: "Failed",
};

export class RunBar {
  #root;
  #buttons;
  #state;
  #score;
  #figures;
  #progress;
  #advice;
  #hint;
  /** @type {Remedy | undefined} */
  #remedy;

  /**
   * `root.dataset.state` follows the run's.
   * @param {HTMLElement} root
   * @param {Record<"run" | "pause" | "stop" | "skip", () => void>} actions
   * @param {(remedy: Remedy) => void} onRemedy
   */
  constructor(root, actions, onRemedy) {
    this.#root = root;
    const button = (/** @type {string} */ name, /** @type {() => void} */ action) => {
      const found = find(root, `#${name}`, HTMLButtonElement);
      found.addEventListener("click", action);
      return found;
    };
    this.#buttons = {
      run: button("run", actions.run),
      pause: button("pause", actions.pause),
      stop: button("stop", actions.stop),
      skip: button("skip", actions.skip),
      remedy: button("remedy", () => this.#remedy && onRemedy(this.#remedy)),
    };
    this.#state = find(root, "#state");
    this.#score = find(root, "#score");
    this.#figures = find(root, "#figures");
    this.#progress = find(root, "progress", HTMLProgressElement);
    this.#advice = find(root, "#advice");
    this.#hint = find(root, "#hint");
    this.#buttons.run.disabled = false;
    this.#state.textContent = "Ready";
  }

  /** On a phone, the button can be pressed while the sheet is off the screen. */
  reveal() {
    const { top } = this.#progress.getBoundingClientRect();
    if (top > 0.75 * innerHeight || top < 0) this.#state.scrollIntoView();
  }

  /**
   * @param {LiveRun} run
   * @param {import("../run/measurer.js").Score | undefined} score
   * @param {boolean} isUnfolding
   */
  update(run, score, isUnfolding) {
    const { state, paused, isUnderWay, stage } = run;
    const { pause, stop, skip, remedy } = this.#buttons;
    const advice = adviceFor(run);
    const focused = document.activeElement;
    pause.disabled = stop.disabled = !isUnderWay;
    skip.hidden = !isUnfolding;
    remedy.hidden = !advice?.remedy;
    this.#hint.hidden = !!advice || run.isSteered || !run.latest?.leg.objective.parameters.length;
    if (
      [pause, stop, skip, remedy].some((one) => one === focused && (one.disabled || one.hidden))
    ) {
      this.#buttons.run.focus({ preventScroll: true });
    }
    this.#root.dataset.state = paused ? "paused" : state;
    this.#progress.value = state === "preparing" ? stage.done : shareDone(run);
    this.#remedy = advice?.remedy;
    say(this.#buttons.run, isUnderWay ? "Restart" : "Run");
    say(pause, paused ? "Resume" : "Pause");
    say(remedy, advice?.remedy?.label ?? "");
    say(this.#state, paused ? "Paused" : state === "preparing" ? `${stage.stage}…` : STATES[state]);
    say(this.#score, score ? `median Gabor R² ${spell(score)}` : "");
    say(this.#figures, figuresOf(run));
    say(this.#advice, advice?.text ?? "");
    this.#advice.classList.toggle("error", state === "failed" || state === "diverged");
  }
}

/** @param {import("../run/measurer.js").Score} score */
export const spell = ({ r2, isExact }) => `${isExact ? "" : "≈ "}${fixed(r2)}`;

/** @param {LiveRun} run */
function shareDone({ latest, passSteps, settings, unitCount }) {
  if (!latest) return 0;
  return settings.method.oneAtATime ? latest.found / unitCount : passSteps / settings.knobs.steps;
}

/** @param {LiveRun} run */
function figuresOf({ latest, settings, unitCount }) {
  if (!latest) return "";
  const { step, found, seconds, isSteered } = latest;
  const { oneAtATime } = settings.method;
  const budget = oneAtATime || isSteered ? "" : ` of ${count(settings.knobs.steps)}`;
  const parts = [
    ...(oneAtATime ? [`${count(found)} of ${count(unitCount)} units`] : []),
    `${count(step)}${budget} ${step === 1 && !budget ? "step" : "steps"}`,
    `${fixed(seconds, seconds < 1 ? 2 : 1)} s`,
    ...(step > 1 ? [`${fixed(step / seconds, step < 10 * seconds ? 1 : 0)} steps a second`] : []),
  ];
  return parts.join(" · ");
}
