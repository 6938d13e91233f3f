// The box in which an objective is typed, checked at every keystroke.
import { element } from "../../shared/dom.js";
import { ObjectiveMistake } from "./compiler.js";
import { Preview } from "./preview.js";
import { Sliders } from "./sliders.js";

/** @typedef {import("./functions.js").Objective} Objective */

export class ObjectiveEditor {
  input = element("input", {
    id: "objective",
    type: "text",
    autocomplete: "off",
    autocapitalize: "off",
    autocorrect: "off",
    spellcheck: "false",
    "aria-describedby": "objective-status",
  });
  // An input cannot style part of its text, so the underline is drawn on an unseen copy over it.
  #copy = element("div");
  #status = element("div", { id: "objective-status", class: "editor-status", role: "status" });
  #preview = new Preview();
  #sliders = new Sliders((text) => this.#steer(text));
  #root;
  #compiler;
  #onChange;
  #onSteer;
  #whitened = true;
  /** @type {Objective | null} */
  #objective = null;

  /**
   * `root.dataset.state` is kept at checking, valid, invalid or unavailable.
   * @param {HTMLElement} root
   * @param {import("./compiler.js").Compiler} compiler
   * @param {object} options
   * @param {string} options.text
   * @param {(objective: Objective | null) => void} [options.onChange] after each check
   * @param {(objective: Objective | null) => void} [options.onSteer] after `onChange`, if a slider
   *   made the change
   * @param {() => void} [options.onSubmit] on Enter
   */
  constructor(root, compiler, { text, onChange, onSteer, onSubmit }) {
    this.#root = root;
    this.#compiler = compiler;
    this.#onChange = onChange;
    this.#onSteer = onSteer;
    const overlay = element("div", { class: "editor-overlay", "aria-hidden": "true" }, this.#copy);
    const box = element("div", { class: "editor-box" }, this.input, overlay);
    root.classList.add("editor");
    root.replaceChildren(box, this.#sliders.element, this.#status, this.#preview.element);

    this.input.addEventListener("focus", () => compiler.start(), { once: true });
    this.input.addEventListener("input", () => this.#check());
    this.input.addEventListener("scroll", () => this.#alignCopy());
    this.input.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      event.preventDefault();
      onSubmit?.();
    });
    this.setText(text);
  }

  get text() {
    return this.input.value;
  }

  /** The objective of the text as it stands; null while it is being checked, or if it is wrong. */
  get current() {
    return this.#objective;
  }

  /** @param {string} text */
  setText(text) {
    // An input drops line breaks, which would join two lines, or add the second to a comment.
    this.input.value = text.replace(/(#.*)?[\r\n]+/g, " ");
    this.#check();
  }

  /** Whether the data are whitened. If not, a quadratic G is not flat and needs no warning. */
  set whitened(/** @type {boolean} */ whitened) {
    this.#whitened = whitened;
    if (this.#objective) this.#warn(this.#objective);
  }

  /** The objective of the current text. It rejects as `Compiler.compile` does. */
  objective() {
    if (this.#root.dataset.state === "unavailable") this.#check();
    return this.#compiler.compile(this.text);
  }

  /** @param {string} text */
  #steer(text) {
    this.input.value = text;
    return this.#check({ bySlider: true });
  }

  async #check({ bySlider = false } = {}) {
    if (!bySlider) this.#sliders.letGo();
    const text = this.text;
    const compiling = this.#compiler.compile(text);
    this.#objective = null;
    this.#copy.replaceChildren();
    this.#root.dataset.state = "checking";
    if (this.#compiler.state === "loading") this.#say("wait", "Starting the compiler…");
    const outcome = await compiling.catch((/** @type {Error} */ error) => error);
    if (text !== this.text) return;

    this.input.ariaInvalid = String(outcome instanceof ObjectiveMistake);
    if (outcome instanceof ObjectiveMistake) {
      this.#root.dataset.state = "invalid";
      this.#point(outcome);
    } else if (outcome instanceof Error) {
      this.#root.dataset.state = "unavailable";
      this.#say("error", outcome.message, this.#offer(text, "Try again"));
    } else {
      this.#root.dataset.state = "valid";
      this.#objective = outcome;
      this.#warn(outcome);
      this.#preview.show(outcome);
    }
    if (!bySlider)
      this.#sliders.show("pieces" in outcome ? outcome : { parameters: [], pieces: [] });
    this.#onChange?.(this.#objective);
    if (bySlider) this.#onSteer?.(this.#objective);
    // Each of a slider's values is checked, which takes longer than the units take to follow it.
    this.#compiler.foresee(this.#sliders.nearbyTexts());
  }

  /** @param {ObjectiveMistake} mistake */
  #point({ message, span: [start, end], suggestion }) {
    const characters = Array.from(this.text);
    const marked = element("mark", {}, characters.slice(start, end).join(""));
    this.#copy.replaceChildren(characters.slice(0, start).join(""), marked);
    this.#alignCopy();
    const fix = suggestion && this.#offer(suggestion, "Use", element("code", {}, suggestion));
    this.#say("error", message, fix ?? "");
  }

  /** @param {Objective} objective */
  #warn({ warnings, flat }) {
    this.#say("warning", (flat && !this.#whitened ? warnings.slice(0, -1) : warnings).join(" "));
  }

  /**
   * @param {"wait" | "warning" | "error"} tone
   * @param {string} message
   * @param {Node | string} [action]
   */
  #say(tone, message, action = "") {
    this.#status.dataset.tone = tone;
    this.#status.replaceChildren(...(message ? [element("span", {}, message), action] : []));
  }

  /**
   * A button that puts `text` in the box.
   * @param {string} text
   * @param {...(Node | string)} label
   */
  #offer(text, ...label) {
    const button = element("button", { type: "button" }, ...label);
    button.addEventListener("click", () => {
      this.input.focus();
      this.setText(text);
    });
    return button;
  }

  #alignCopy() {
    this.#copy.style.translate = `${-this.input.scrollLeft}px`;
  }
}
