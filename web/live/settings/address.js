// Keeps the page's address and its controls in step.

import { fragmentOf, readFragment } from "./link.js";

/** Safari throws if the address changes more than 100 times in 30 seconds. */
const REST_MILLISECONDS = 400;

export class Address {
  #table;
  #sizes;
  #fragment = "";
  #timer = 0;

  /**
   * @param {import("./table.js").Table} table
   * @param {Record<string, string>} sizes Defaults that suit this browser.
   * @param {(link: ReturnType<typeof readFragment>) => void} onLink
   */
  constructor(table, sizes, onLink) {
    this.#table = table;
    this.#sizes = sizes;
    addEventListener("hashchange", () => location.hash.includes("=") && onLink(this.read()));
  }

  read() {
    const link = readFragment(this.#table, location.hash, this.#sizes);
    this.#fragment = fragmentOf(this.#table, link.draft);
    return link;
  }

  /** @param {import("./table.js").Draft} draft */
  write(draft) {
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => {
      const fragment = fragmentOf(this.#table, draft);
      // Until something changes, the address stays as the visitor was given it.
      if (fragment !== this.#fragment) history.replaceState(null, "", fragment);
      this.#fragment = fragment;
    }, REST_MILLISECONDS);
  }
}
