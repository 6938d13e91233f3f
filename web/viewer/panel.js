import { find } from "../shared/dom.js";

/** A tab's element, and the rule that what it shows is what was last asked of it. */
export class Panel {
  #requests = 0;
  #subject;

  /**
   * @param {HTMLElement} element
   * @param {string} [subject] what it loads, for the message if that fails
   */
  constructor(element, subject = "The run") {
    this.#subject = subject;
    this.element = element;
  }

  /**
   * @template {Element} [Kind=HTMLElement]
   * @param {string} name
   * @param {new () => Kind} [kind]
   */
  part(name, kind) {
    return find(this.element, `[data-part="${name}"]`, kind);
  }

  /** @param {string} name */
  parts(name) {
    return /** @type {HTMLElement[]} */ ([
      ...this.element.querySelectorAll(`[data-part="${name}"]`),
    ]);
  }

  /**
   * Hides what follows the run until `load` is done, then shows the result, unless something
   * else has been asked for meanwhile.
   * @template T
   * @param {(isWanted: () => boolean) => Promise<T>} load
   * @param {(loaded: T) => unknown} show
   */
  async present(load, show) {
    const request = ++this.#requests;
    const isWanted = () => request === this.#requests;
    this.element.dataset.state = "loading";
    this.part("failure").hidden = true;
    try {
      const loaded = await load(isWanted);
      if (!isWanted()) return;
      this.element.dataset.state = "ready";
      await show(loaded);
    } catch (error) {
      if (isWanted()) this.#fail(/** @type {Error} */ (error));
    }
  }

  /** @param {Error} error */
  #fail(error) {
    this.element.dataset.state = "failed";
    this.part("failure").hidden = false;
    this.part("failure").textContent =
      error instanceof UnknownRun
        ? error.message
        : `${this.#subject} could not be loaded. Reload the page to try again. (${error.message})`;
  }
}

export class UnknownRun extends Error {
  /** @param {string} name */
  constructor(name, reason = `There is no run called “${name}” here.`) {
    super(`${reason} Choose another.`);
  }
}
