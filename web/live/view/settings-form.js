// The controls, made from the table of settings.

import { element, find } from "../../shared/dom.js";
import { ObjectiveEditor } from "../editor/editor.js";
import { DATA_KNOBS, readKnobs, settingsOf, withDefaults } from "../settings/table.js";

/** @typedef {import("../settings/table.js").Draft} Draft */

export class SettingsForm {
  /** Whether a slider has changed the expression, and `onSteer` has yet to be told. */
  isSliding = false;
  #table;
  #methods;
  #images;
  #role;
  #advanced;
  #fields;
  #colour;
  #onChange;
  #method;
  /** @type {Record<string, string>} */
  #texts = {};
  /** @type {Record<string, string>} The data's knobs, also while a method has no use for them. */
  #dataTexts;
  /** If so, the number of units follows M. */
  #isCompleteBasis = false;
  /** @type {Map<string, Record<string, string>>} The other knobs of each method that has been left. */
  #leftTexts = new Map();
  /** @type {string | null} The visitor's own choice of expression, which every method is given. */
  #chosenContrast = null;
  /** The expression that the last change of method put in the editor. */
  #givenContrast = "";

  /**
   * @param {HTMLElement} root
   * @param {object} options
   * @param {import("../settings/table.js").Table} options.table
   * @param {import("../editor/compiler.js").Compiler} options.compiler
   * @param {Draft} options.draft
   * @param {Record<string, string>} options.sizes Defaults that suit this browser.
   * @param {() => void} options.onChange
   * @param {(objective: import("../editor/functions.js").Objective | null) => void} options.onSteer
   * @param {() => void} options.onSubmit
   */
  constructor(root, { table, compiler, draft, sizes, onChange, onSteer, onSubmit }) {
    this.#table = table;
    this.#method = draft.method;
    this.#dataTexts = { ...sizes };
    this.#onChange = onChange;
    this.#methods = find(root, "#method", HTMLSelectElement);
    this.#images = find(root, "#images", HTMLSelectElement);
    this.#role = find(root, "#role");
    this.#advanced = find(root, "#advanced", HTMLDetailsElement);
    this.#fields = find(root, "#knobs");
    this.#colour = find(root, "#knob-colour", HTMLInputElement);
    this.editor = new ObjectiveEditor(find(root, "#editor"), compiler, {
      text: draft.contrast,
      onChange,
      onSteer: (objective) => {
        onSteer(objective);
        this.isSliding = false;
        onChange();
      },
      onSubmit,
    });
    find(root, "#editor").addEventListener("input", ({ target }) => {
      this.isSliding = target !== this.editor.input;
      // Until the new text has been checked, the page must not offer the old one's link.
      if (!this.isSliding) onChange();
    });
    this.#methods.append(...table.methods.map(({ name, title }) => new Option(title, name)));
    this.#images.append(...table.dataSets.map(({ name, title }) => new Option(title, name)));
    this.#methods.addEventListener("change", () => this.chooseMethod(this.#methods.value));
    this.#images.addEventListener("change", onChange);
    for (const place of [this.#fields, this.#colour]) {
      place.addEventListener("input", ({ target }) => {
        const { name, type, checked, value } = /** @type {HTMLInputElement} */ (target);
        this.setKnob(name, type === "checkbox" ? String(checked) : value);
      });
    }
    this.#fields.addEventListener("keydown", ({ key }) => key === "Enter" && onSubmit());
    this.#fill(draft);
  }

  /** @returns {Draft} */
  get draft() {
    const contrast = this.editor.text.trim();
    return { method: this.#method, images: this.#images.value, contrast, texts: this.#texts };
  }

  set draft(draft) {
    this.#givenContrast = "";
    this.#fill(draft);
    this.setContrast(draft.contrast);
  }

  /** @param {string} text */
  setContrast(text) {
    this.isSliding = false;
    this.editor.setText(text);
    this.#onChange();
  }

  /** Null if a knob is wrong. */
  get settings() {
    return settingsOf(this.draft);
  }

  /**
   * @param {string} name
   * @param {string} text
   */
  setKnob(name, text) {
    this.#texts = { ...this.#texts, [name]: text };
    if (name === "units") this.#noteIfComplete();
    if (name === "dims" && this.#isCompleteBasis) this.#texts.units = text;
    this.#showValues();
    this.#onChange();
  }

  /** Moves the focus to the first knob that is wrong. */
  pointAtProblem() {
    this.#advanced.open = true;
    (this.#colour.ariaInvalid === "true"
      ? this.#colour
      : find(this.#fields, "[aria-invalid=true]")
    ).focus();
  }

  /**
   * @param {string} name
   * @param {string} title
   */
  addImages(name, title) {
    const namesakes = [...this.#images.options].filter(({ text }) => text.startsWith(title)).length;
    const text = namesakes ? `${title} (${namesakes + 1})` : title;
    this.#images.append(new Option(text, name, false, true));
    this.#onChange();
  }

  /** @param {string} name */
  chooseMethod(name) {
    const { method: old, images, contrast } = this.draft;
    const method = this.#table.methods.find((one) => one.name === name) ?? old;
    const own = { ...this.#texts };
    for (const knob of DATA_KNOBS) {
      if (knob in own) this.#dataTexts[knob] = own[knob];
      delete own[knob];
    }
    if (this.#isCompleteBasis) delete own.units;
    this.#leftTexts.set(old.name, own);
    if (contrast !== this.#givenContrast) {
      this.#chosenContrast = contrast === old.contrast ? null : contrast;
    }
    const given = this.#chosenContrast ?? method.contrast;
    const texts = withDefaults(method, { ...this.#dataTexts, ...this.#leftTexts.get(method.name) });
    this.draft = { method, images, contrast: given, texts };
    this.#givenContrast = given;
  }

  /** @param {Draft} draft */
  #fill({ method, images, texts }) {
    this.#method = method;
    this.#texts = texts;
    this.#noteIfComplete();
    this.#methods.value = method.name;
    this.#images.value = images;
    this.#role.textContent = method.role;
    this.#fields.replaceChildren(
      ...method.knobs.filter(({ name }) => name !== this.#colour.name).map(field),
    );
    this.#showValues();
    if (!this.settings) this.#advanced.open = true;
  }

  #noteIfComplete() {
    this.#isCompleteBasis = this.#method.orthogonal && this.#texts.units === this.#texts.dims;
  }

  #showValues() {
    const { knobs, problems } = readKnobs(this.draft);
    this.#colour.checked = knobs.colour === true;
    this.#colour.ariaInvalid = String("colour" in problems);
    for (const input of this.#fields.querySelectorAll("input")) {
      if (input.type === "checkbox") input.checked = knobs[input.name] === true;
      else if (input.value !== this.#texts[input.name]) input.value = this.#texts[input.name];
      input.ariaInvalid = String(input.name in problems);
      find(this.#fields, `#${input.id}-problem`).textContent = problems[input.name] ?? "";
    }
    this.editor.whitened = this.#method.refusesFlat && knobs.whiten;
  }
}

/** @param {import("../settings/table.js").Knob} knob */
function field({ name, label, help, type }) {
  const id = `knob-${name}`;
  // Not type=number, which hides from the page whatever it cannot read, and rejects 50,000.
  /** @type {Record<string, string>} */
  const kind = type === "bool" ? { type: "checkbox" } : { type: "text", autocomplete: "off" };
  return element(
    "div",
    { class: "knob" },
    element("label", { for: id }, label),
    element("input", { ...kind, id, name, "aria-describedby": `${id}-problem ${id}-help` }),
    element("p", { id: `${id}-problem`, class: "problem" }),
    element("p", { id: `${id}-help` }, help),
  );
}
