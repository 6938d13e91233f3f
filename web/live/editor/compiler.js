// The page's side of the objective compiler. Presets answer at once; the rest wait for Pyodide.
import { wrap } from "comlink";

/** @typedef {import("./functions.js").Objective} Objective */
/** @typedef {import("comlink").Remote<import("./compiler-worker.js").CompilerWorker>} Remote */

const UNAVAILABLE =
  "The compiler could not be loaded, so only the presets can run. Check your connection.";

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
  #compiled;
  /** @type {Promise<Remote> | undefined} */
  #remote;

  /** @param {{presets: {objective: Objective}[]}} known compiled when the site was built */
  constructor({ presets }) {
    this.#compiled = new Map(presets.map(({ objective }) => [objective.text, objective]));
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
    const known = this.#compiled.get(text.trim());
    if (known) return known;
    const remote = await this.#connect();
    const { objective, mistake } = await remote.check(text);
    if (mistake) throw new ObjectiveMistake(mistake);
    this.#compiled.set(text.trim(), objective);
    return objective;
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
