// What the page has to tell the visitor, apart from how a run is going.

import { find, say } from "../../shared/dom.js";

const MOST_FILES_NAMED = 3;

export class Notices {
  #notes;
  #adapter;
  #changed;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#notes = find(root, "#notes");
    this.#adapter = find(root, "#adapter");
    this.#changed = find(root, "#changed");
    find(root, "#dismiss").addEventListener("click", () => this.tell([]));
  }

  /** @param {string[]} notes */
  tell(notes) {
    this.#notes.textContent = notes.join(" ");
  }

  /**
   * @param {number} count How many could be used.
   * @param {string[]} leftOut Why each of the others could not.
   */
  tellOfPictures(count, leftOut) {
    const more = leftOut.length - MOST_FILES_NAMED;
    const reasons =
      leftOut.slice(0, MOST_FILES_NAMED).join("; ") + (more > 0 ? `; and ${more} more` : "");
    this.tell([
      count
        ? `Read ${count} ${count === 1 ? "picture" : "pictures"}. Nothing was uploaded. Press Run.`
        : "No picture could be used. Drop JPEG, PNG or WebP files themselves, not their folder.",
      ...(leftOut.length ? [`Left out: ${reasons}.`] : []),
    ]);
  }

  pointAtAdapter() {
    this.#adapter.focus();
  }

  /**
   * @param {import("../run/trainer.js").Adapter} adapter
   * @param {import("../settings/table.js").Method} method
   * @param {boolean} hasChanged Whether the controls have left the run that is on show.
   */
  update(adapter, method, hasChanged) {
    say(this.#adapter, describe(adapter, method));
    this.#adapter.classList.toggle("notice", !adapter);
    this.#adapter.classList.toggle("error", !adapter && !method.runsOnCpu);
    this.#changed.hidden = !hasChanged;
  }
}

/**
 * @param {import("../run/trainer.js").Adapter} adapter
 * @param {import("../settings/table.js").Method} method
 */
function describe(adapter, method) {
  if (adapter?.isSoftware) {
    return `WebGPU on ${adapter.name || "the CPU"}, in software: expect it to be slow.`;
  }
  if (adapter) return `WebGPU on ${adapter.name || "this computer's GPU"}.`;
  const cause = isSecureContext
    ? "This browser offers no WebGPU"
    : "Browsers offer WebGPU only over HTTPS or from localhost";
  return method.runsOnCpu
    ? `${cause}, so the pursuit runs on the CPU, and N and M start smaller.`
    : `${cause}, and ${method.title} needs it. Gradient pursuit runs without it.`;
}
