// The browser's history, for a page whose state is in its address.

// Browsers refuse to rewrite an entry as often as a slider moves, or a page scrolls.
const WRITE_DELAY_MILLISECONDS = 200;

/** One gesture, such as a drag, is one entry, and each entry remembers the reader's place. */
export class Journal {
  /** @type {string | undefined} */
  #gesture;
  /** @type {string | undefined} */
  #unwritten;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #onTravel;

  /**
   * @param {() => unknown} onTravel shows what `location.hash` names: on arrival, and for Back,
   *   Forward and links. If that takes time, it returns a promise.
   */
  constructor(onTravel) {
    this.#onTravel = onTravel;
    // The browser would restore the place before the tab that it belongs to is on show.
    history.scrollRestoration = "manual";
    addEventListener("click", () => this.#write(), { capture: true });
    addEventListener("scroll", () => this.#writeSoon());
    addEventListener("popstate", () => this.#travel());
    queueMicrotask(() => this.#travel());
  }

  /**
   * Notes an address that the page is about to show. The present one makes no new entry.
   * @param {string} hash
   * @param {string} [gesture] the entry is replaced if the last one came from the same gesture
   */
  record(hash, gesture) {
    if (gesture && gesture === this.#gesture) {
      this.#unwritten = hash;
      return this.#writeSoon();
    }
    this.#write();
    if (hash === location.hash) return;
    history.pushState(null, "", hash);
    this.#gesture = gesture;
  }

  async #travel() {
    this.#gesture = this.#unwritten = undefined;
    const [{ hash }, place] = [location, history.state?.place];
    const shown = this.#onTravel();
    if (place === undefined) return;
    scrollTo(0, place);
    await shown;
    if (location.hash === hash) scrollTo(0, place);
  }

  #writeSoon() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#write(), WRITE_DELAY_MILLISECONDS);
  }

  #write() {
    clearTimeout(this.#timer);
    history.replaceState({ place: scrollY }, "", this.#unwritten);
    this.#unwritten = undefined;
  }
}
