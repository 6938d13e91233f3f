// The page's side of the objective compiler. Presets answer at once; the rest wait for Pyodide.
import { wrap } from "comlink";

/** @typedef {import("./functions.js").Objective} Objective */
/** @typedef {import("comlink").Remote<import("./compiler-worker.js").CompilerWorker>} Remote */

const UNAVAILABLE =
  "The compiler could not be loaded, so only the presets can run. Check your connection.";

const MOST_REMEMBERED = 2000;

/** Why a text is not an objective. */
export class ObjectiveMistake extends Error {
  /**
   * @param {{message: string, span: [number, number], suggestion: string | null}
   *   & import("./sliders.js").Parameters} mistake
   */
  constructor({ message, span, suggestion, parameters, pieces }) {
    super(message);
    /** Counted in code points, as Python counts. */
    this.span = span;
    /** The whole text, with the mistake fixed. */
    this.suggestion = suggestion;
    /** A text that is undefined at these values keeps its sliders. */
    this.parameters = parameters;
    this.pieces = pieces;
  }
}

export class Compiler {
  /** @type {"idle" | "loading" | "ready"} */
  state = "idle";
  #presets;
  /** @type {Map<string, ReturnType<Remote["check"]>>} */
  #answers = new Map();
  /** @type {string[]} */
  #foreseen = [];
  #isLookingAhead = false;
  /** @type {Promise<Remote> | undefined} */
  #remote;

  /** @param {{presets: {objective: Objective}[]}} known compiled when the site was built */
  constructor({ presets }) {
    this.#presets = new Map(presets.map(({ objective }) => [objective.text, objective]));
  }

  /** Starts loading ahead of need. If that fails, `compile` tries again and reports it. */
  start() {
    this.#connect().catch(() => {});
  }

  /**
   * Rejects with an ObjectiveMistake, or with an Error for the visitor if Pyodide cannot load.
   * @param {string} text
   * @returns {Promise<Objective>}
   */
  async compile(text) {
    const preset = this.#presets.get(text.trim());
    if (preset) return preset;
    const remote = await this.#connect();
    if (this.#answers.size >= MOST_REMEMBERED) this.#answers.clear();
    const answer = this.#answers.get(text) ?? remote.check(text);
    this.#answers.set(text, answer);
    const { objective, mistake } = await answer;
    if (mistake) throw new ObjectiveMistake(mistake);
    return objective;
  }

  /**
   * Compiles ahead of need, one text at a time, so that one which is needed waits little.
   * @param {string[]} texts The likeliest first. They take the place of any that are left.
   */
  async foresee(texts) {
    this.#foreseen = texts;
    if (this.#isLookingAhead) return;
    this.#isLookingAhead = true;
    for (let text = texts.shift(); text; text = this.#foreseen.shift()) {
      await this.compile(text).catch(() => {});
      if (this.state === "idle") break;
    }
    this.#isLookingAhead = false;
  }

  #connect() {
    this.#remote ??= this.#load().catch((cause) => {
      this.#remote = undefined;
      this.state = "idle";
      throw new Error(UNAVAILABLE, { cause });
    });
    return this.#remote;
  }

  async #load() {
    this.state = "loading";
    const worker = new Worker(new URL("./compiler-worker.js", import.meta.url), { type: "module" });
    /** @type {Remote} */
    const remote = wrap(worker);
    await new Promise((resolve, reject) => {
      worker.onerror = reject;
      remote.load().then(resolve, reject);
    }).catch((error) => {
      worker.terminate();
      throw error;
    });
    this.state = "ready";
    return remote;
  }
}
