// The list of objectives: buttons that choose one, and a box that edits them all.

import { element, find } from "../../shared/dom.js";
import { loadObjectives, storeObjectives } from "../settings/stored-objectives.js";

/** @typedef {{note: string, objective: import("../editor/functions.js").Objective}} Preset */

const MOST_BUTTONS = 100;

export class ObjectiveList {
  #presets;
  #buttons;
  #box;
  #note;
  #reset;
  #keep;
  #onChoose;
  #current = { text: "", isValid: false };
  /** @type {string[] | null} What the last reset threw away, until the next edit. */
  #undo = null;

  /**
   * @param {HTMLElement} root
   * @param {Preset[]} presets
   * @param {(text: string) => void} onChoose
   */
  constructor(root, presets, onChoose) {
    this.#presets = new Map(presets.map((preset) => [preset.objective.text, preset]));
    this.#onChoose = onChoose;
    this.#buttons = find(root, "#objectives");
    this.#box = find(root, "#objective-list", HTMLTextAreaElement);
    this.#note = find(root, "#list-note");
    this.#reset = find(root, "#reset-list");
    this.#keep = find(root, "#keep-objective", HTMLButtonElement);
    this.#box.addEventListener("input", () => this.#save(this.#texts));
    this.#keep.addEventListener("click", () => this.#replace([...this.#texts, this.#current.text]));
    this.#reset.addEventListener("click", () =>
      this.#replace(this.#undo, this.#undo ? null : this.#texts),
    );
    // Another tab has changed the list; without this, the next edit here would undo that.
    addEventListener("storage", () => this.#load());
    this.#load();
  }

  /** @param {{text: string, isValid: boolean}} current what is in the editor */
  set current(current) {
    const { text, isValid } = current;
    this.#current = current;
    this.#keep.disabled = !isValid || this.#texts.includes(text);
    for (const button of this.#buttons.children)
      button.ariaPressed = String(button.textContent === text);
  }

  get #texts() {
    const lines = this.#box.value.split("\n").map((line) => line.trim());
    return [...new Set(lines)].filter(Boolean);
  }

  #load() {
    const { texts, note } = loadObjectives();
    this.#fillBox(texts);
    this.#show(note);
  }

  /** @param {string[] | null} texts Null for the presets. */
  #fillBox(texts) {
    this.#box.value = (texts ?? [...this.#presets.keys()]).join("\n");
  }

  /**
   * @param {string[] | null} texts
   * @param {string[] | null} [undo]
   */
  #replace(texts, undo) {
    this.#fillBox(texts);
    this.#save(texts, undo);
  }

  /**
   * @param {string[] | null} texts
   * @param {string[] | null} [undo]
   */
  #save(texts, undo = null) {
    this.#undo = undo;
    this.#show(storeObjectives(texts));
  }

  /** @param {string} note */
  #show(note) {
    const texts = this.#texts;
    const overflow =
      texts.length > MOST_BUTTONS ? `Only the first ${MOST_BUTTONS} have a button.` : "";
    this.#note.textContent = note || overflow;
    this.#reset.textContent = this.#undo ? "Undo the reset" : "Reset to the presets";
    this.#buttons.replaceChildren(
      ...texts.slice(0, MOST_BUTTONS).map((text) => {
        const preset = this.#presets.get(text);
        const button = element("button", { type: "button", title: preset?.note ?? text }, text);
        button.addEventListener("click", () => this.#onChoose(text));
        return button;
      }),
    );
    this.current = this.#current;
  }
}
