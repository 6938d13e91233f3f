// Joins the controls, the worker and the views.

import { find } from "../shared/dom.js";
import { Compiler } from "./editor/compiler.js";
import { LiveRun } from "./run/live-run.js";
import { fragmentOf, readFragment } from "./settings/link.js";
import { OWN_PICTURES } from "./settings/table.js";
import { Inspector } from "./view/inspector.js";
import { Notices } from "./view/notices.js";
import { ObjectiveList } from "./view/objective-list.js";
import { acceptPictures } from "./view/picture-drop.js";
import { Playback } from "./view/playback.js";
import { RunBar } from "./view/run-bar.js";
import { SettingsForm } from "./view/settings-form.js";
import { Takeaway } from "./view/takeaway.js";
import { UnitTable } from "./view/unit-table.js";

/**
 * What site_builder/pages/live.py puts in the page.
 * @typedef {object} Setup
 * @property {import("./settings/table.js").Table} table
 * @property {import("./editor/compiler.js").Setup} compiler
 * @property {import("./editor/functions.js").Objective[]} objectives The methods' defaults.
 * @property {ConstructorParameters<typeof import("./run/trainer.js").Trainer>[1]} kernels
 */

/** Safari throws if the address changes more than 100 times in 30 seconds. */
const ADDRESS_MILLISECONDS = 400;
/** Drawing waits this many times as long as it last took, which leaves the page time to respond. */
const REST_FOR_EACH_DRAW = 3;

export class Demo {
  /** @type {LiveRun | null} */
  #run = null;
  #table;
  #trainer;
  #adapter;
  #sizes;
  #form;
  #list;
  #notices;
  #playback;
  #inspector;
  #bar;
  #runViews;
  #takeaway;
  #explanations;
  #presses = 0;
  #address;
  #addressTimer = 0;
  #isDrawPending = false;
  #drawMilliseconds = 0;

  /**
   * @param {HTMLElement} root
   * @param {Setup} setup
   * @param {import("./run/live-run.js").RemoteTrainer} trainer
   * @param {import("./run/trainer.js").Adapter} adapter
   */
  constructor(root, setup, trainer, adapter) {
    const { table } = setup;
    this.#table = table;
    this.#trainer = trainer;
    this.#adapter = adapter;
    const sizes = Object.entries(adapter ? {} : table.sizesWithoutWebGpu);
    this.#sizes = Object.fromEntries(sizes.map(([name, size]) => [name, String(size)]));
    const { draft, notes } = readFragment(table, location.hash, this.#sizes);
    this.#address = fragmentOf(table, draft);
    this.#notices = new Notices(root);
    this.#notices.tell(notes);

    const defaults = setup.objectives.map((objective) => ({ objective, rate: 1, note: "" }));
    const { archive, presets } = setup.compiler;
    this.#form = new SettingsForm(root, {
      table,
      draft,
      compiler: new Compiler({ archive, presets: [...presets, ...defaults] }),
      sizes: this.#sizes,
      onChange: () => this.#settingsChanged(),
      onSubmit: () => this.#start(),
    });
    this.#list = new ObjectiveList(root, presets, (text, preset) => {
      this.#form.editor.setText(text);
      if (preset && this.#form.draft.method === table.methods[0])
        this.#form.setKnob("rate", String(preset.rate));
    });
    this.#playback = new Playback(root, table.patchSize, () => this.#drawSoon());
    this.#inspector = new Inspector(find(root, "#inspector"));
    this.#takeaway = new Takeaway(root, table, this.#playback.sheet.canvas);
    this.#bar = new RunBar(root, {
      run: () => this.#start(),
      pause: () => this.#run?.togglePause(),
      stop: () => this.#run?.stop(),
    });
    this.#runViews = [this.#bar, this.#playback, new UnitTable(find(root, "#units"))];
    this.#explanations = /** @type {NodeListOf<HTMLElement>} */ (
      root.querySelectorAll("[data-method]")
    );
    acceptPictures(root, (files) => this.#usePictures(files));
    addEventListener("hashchange", () => this.#followLink());
    root.dataset.state = "ready";
    this.#settingsChanged();
  }

  #followLink() {
    if (!location.hash.includes("=")) return;
    const { draft, notes } = readFragment(this.#table, location.hash, this.#sizes);
    this.#address = fragmentOf(this.#table, draft);
    this.#form.draft = draft;
    this.#notices.tell(notes);
    this.#settingsChanged();
  }

  #settingsChanged() {
    const { draft } = this.#form;
    this.#list.current = draft.contrast;
    for (const part of this.#explanations) part.hidden = part.dataset.method !== draft.method.name;
    if (draft.images !== OWN_PICTURES) this.#trainer.prefetch(draft.images);
    clearTimeout(this.#addressTimer);
    this.#addressTimer = window.setTimeout(() => {
      const address = fragmentOf(this.#table, draft);
      // Until something changes, the address stays as the visitor was given it.
      if (address !== this.#address) history.replaceState(null, "", address);
      this.#address = address;
    }, ADDRESS_MILLISECONDS);
    this.#draw();
  }

  async #start() {
    const press = ++this.#presses;
    const { settings, editor } = this.#form;
    if (!settings) return this.#form.pointAtProblem();
    if (!this.#adapter && !settings.method.runsOnCpu) return this.#notices.pointAtAdapter();
    const objective = await editor.objective().catch(() => null);
    if (press !== this.#presses) return;
    // The editor is already saying why.
    if (!objective || (objective.flat && settings.method.refusesFlat && settings.knobs.whiten)) {
      return editor.input.focus();
    }
    this.#run?.abandon();
    this.#run = new LiveRun(this.#trainer, settings, objective, this.#table.patchSize, () =>
      this.#drawSoon(),
    );
    this.#draw();
    this.#bar.reveal();
  }

  /** @param {File[]} files */
  async #usePictures(files) {
    this.#notices.tell(["Reading the pictures…"]);
    try {
      const { count, leftOut } = await this.#trainer.usePictures(files);
      if (count)
        this.#form.chooseOwnPictures(count === 1 ? "Your picture" : `Your ${count} pictures`);
      this.#notices.tellOfPictures(count, leftOut);
    } catch (error) {
      this.#notices.tell([/** @type {Error} */ (error).message]);
    }
  }

  #drawSoon() {
    if (this.#isDrawPending) return;
    this.#isDrawPending = true;
    const draw = () => {
      const began = performance.now();
      this.#isDrawPending = false;
      this.#draw();
      this.#drawMilliseconds = performance.now() - began;
    };
    setTimeout(() => requestAnimationFrame(draw), REST_FOR_EACH_DRAW * this.#drawMilliseconds);
  }

  #draw() {
    const run = this.#run;
    const { settings, draft } = this.#form;
    if (run?.adapter !== undefined) this.#adapter = run.adapter;
    this.#notices.update(
      this.#adapter,
      draft.method,
      !!run && JSON.stringify(settings) !== JSON.stringify(run.settings),
    );
    this.#takeaway.update(run?.settings ?? settings, run);
    if (!run) return;
    for (const view of this.#runViews) view.update(run);
    this.#inspector.update(run, this.#playback.frame, this.#playback.sheet.selected);
  }
}
