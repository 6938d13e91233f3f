// The controls, made from the table of settings.

import { element, find } from "../../shared/dom.js";
import { ObjectiveEditor } from "../editor/editor.js";
import { OWN_PICTURES, readKnobs, withDefaults } from "../settings/table.js";

/** @typedef {import("../settings/table.js").Draft} Draft */

/** These describe the data, and so outlast a change of method. */
const DATA_KNOBS = ["patches", "dims", "floor", "whiten", "seed"];

export class SettingsForm {
  #table;
  #methods;
  #images;
  #role;
  #advanced;
  #fields;
  #onChange;
  #method;
  /** @type {Record<string, string>} */
  #texts = {};
  /** @type {Record<string, string>} The data's knobs, also while a method has no use for them. */
  #dataTexts;
  /** If so, the number of units follows M. */
  #isCompleteBasis = false;

  /**
   * @param {HTMLElement} root
   * @param {object} options
   * @param {import("../settings/table.js").Table} options.table
   * @param {import("../editor/compiler.js").Compiler} options.compiler
   * @param {Draft} options.draft
   * @param {Record<string, string>} options.sizes Defaults that suit this browser.
   * @param {() => void} options.onChange
   * @param {() => void} options.onSubmit
   */
  constructor(root, { table, compiler, draft, sizes, onChange, onSubmit }) {
    this.#table = table;
    this.#method = draft.method;
    this.#dataTexts = { ...sizes };
    this.#onChange = onChange;
    this.#methods = find(root, "#method", HTMLSelectElement);
    this.#images = find(root, "#images", HTMLSelectElement);
    this.#role = find(root, "#role");
    this.#advanced = find(root, "#advanced", HTMLDetailsElement);
    this.#fields = find(root, "#knobs");
    this.editor = new ObjectiveEditor(find(root, "#editor"), compiler, {
      text: draft.contrast,
      onChange,
      onSubmit,
    });
    this.#methods.append(...table.methods.map(({ name, title }) => new Option(title, name)));
    this.#images.append(...table.dataSets.map(({ name, title }) => new Option(title, name)));
    this.#methods.addEventListener("change", () => this.#changeMethod());
    this.#images.addEventListener("change", onChange);
    this.#fields.addEventListener("input", ({ target }) => {
      const { name, type, checked, value } = /** @type {HTMLInputElement} */ (target);
      this.setKnob(name, type === "checkbox" ? String(checked) : value);
    });
    this.#fields.addEventListener("keydown", ({ key }) => key === "Enter" && onSubmit());
    this.#fill(draft);
  }

  /** @returns {Draft} */
  get draft() {
    const contrast = this.editor.text.trim();
    return { method: this.#method, images: this.#images.value, contrast, texts: this.#texts };
  }

  set draft(draft) {
    this.editor.setText(draft.contrast);
    this.#fill(draft);
  }

  /** Null if a knob is wrong. */
  get settings() {
    const { method, images, contrast } = this.draft;
    const { knobs, problems } = readKnobs(this.draft);
    return Object.keys(problems).length ? null : { method, images, contrast, knobs };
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
    find(this.#fields, "[aria-invalid=true]").focus();
  }

  /** @param {string} title */
  chooseOwnPictures(title) {
    this.#images.querySelector(`[value=${OWN_PICTURES}]`)?.remove();
    this.#images.append(new Option(title, OWN_PICTURES, false, true));
    this.#onChange();
  }

  #changeMethod() {
    const { method: old, images, contrast } = this.draft;
    const method = this.#table.methods[this.#methods.selectedIndex];
    for (const name of DATA_KNOBS) {
      if (name in this.#texts) this.#dataTexts[name] = this.#texts[name];
    }
    this.draft = {
      method,
      images,
      contrast: contrast === old.contrast ? method.contrast : contrast,
      texts: withDefaults(method, this.#dataTexts),
    };
    this.#onChange();
  }

  /** @param {Draft} draft */
  #fill({ method, images, texts }) {
    this.#method = method;
    this.#texts = texts;
    this.#noteIfComplete();
    this.#methods.value = method.name;
    this.#images.value = images;
    this.#role.textContent = method.role;
    this.#fields.replaceChildren(...method.knobs.map(field));
    this.#showValues();
    if (!this.settings) this.#advanced.open = true;
  }

  #noteIfComplete() {
    this.#isCompleteBasis = this.#method.orthogonal && this.#texts.units === this.#texts.dims;
  }

  #showValues() {
    const { knobs, problems } = readKnobs(this.draft);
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
