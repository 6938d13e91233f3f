// Joins the controls, the worker and the stage.

import { find } from "../shared/dom.js";
import { LiveRun } from "./run/live-run.js";
import { Address } from "./settings/address.js";
import {
  draftOf,
  isOwn,
  OWN_PICTURES,
  readKnobs,
  shapeOf,
  spelled,
  withDefaults,
} from "./settings/table.js";
import { Notices } from "./view/notices.js";
import { ObjectiveList } from "./view/objective-list.js";
import { acceptPictures } from "./view/picture-drop.js";
import { SettingsForm } from "./view/settings-form.js";
import { Stage } from "./view/stage.js";

/** @typedef {import("./editor/functions.js").Objective} Objective */
/** @typedef {import("./settings/table.js").Settings} Settings */

/**
 * What site_builder/pages/live.py puts in the page.
 * @typedef {object} Setup
 * @property {import("./settings/table.js").Table} table
 * @property {import("./view/objective-list.js").Preset[]} presets
 * @property {{objective: Objective}[]} defaults The methods' own, which need no Python either.
 * @property {{method: string, contrast: string, knobs: Record<string, number | string>}} example One to steer.
 * @property {ConstructorParameters<typeof import("./run/trainer.js").Trainer>[1]} kernels
 */

export class Demo {
  #trainer;
  #adapter;
  #address;
  #form;
  #list;
  #notices;
  #stage;
  #explanations;
  #presses = 0;
  #drops = 0;
  #prefetched = "";

  /**
   * @param {HTMLElement} root
   * @param {Setup} setup
   * @param {object} workers
   * @param {import("./editor/compiler.js").Compiler} workers.compiler
   * @param {import("./run/live-run.js").RemoteTrainer} workers.trainer
   * @param {() => import("./run/measurer.js").RemoteAnalyst} workers.startAnalyst
   * @param {import("./run/trainer.js").Adapter} adapter
   */
  constructor(root, { table, presets, example }, { compiler, trainer, startAnalyst }, adapter) {
    this.#trainer = trainer;
    this.#adapter = adapter;
    const sizes = spelled(adapter ? {} : table.sizesWithoutWebGpu);
    this.#address = new Address(table, sizes, ({ draft, notes }) => {
      this.#form.draft = draft;
      this.#notices.tell(notes);
    });
    const { draft, notes } = this.#address.read();
    this.#notices = new Notices(root);
    this.#notices.tell(notes);
    this.#form = new SettingsForm(root, {
      table,
      draft,
      compiler,
      sizes,
      onChange: () => this.#settingsChanged(),
      onSteer: (objective) => this.#steer(objective),
      onSubmit: () => this.#start(),
    });
    this.#list = new ObjectiveList(root, presets, (text) => this.#form.setContrast(text));
    this.#stage = new Stage(
      root,
      table,
      { trainer, startAnalyst },
      {
        onRun: () => this.#start(),
        onRemedy: (remedy) => this.#tryRemedy(remedy),
        onChoose: (run) => this.#bringBack(run),
        onDraw: () => this.#followAdapter(),
      },
    );
    this.#explanations = /** @type {NodeListOf<HTMLElement>} */ (
      root.querySelectorAll("[data-method]")
    );
    acceptPictures(root, (files) => this.#usePictures(files));
    find(document, "#example").addEventListener("click", async () => {
      await this.#runExample(
        this.#adapter ? example : { ...example, method: table.methods[0].name, knobs: sizes },
      );
      find(root, "#editor input[type=range]").focus({ preventScroll: true });
    });
    root.dataset.state = "ready";
    this.#settingsChanged();
  }

  #settingsChanged() {
    const { draft, settings, editor } = this.#form;
    this.#list.current = { text: draft.contrast, isValid: !!editor.current };
    for (const part of this.#explanations) part.hidden = part.dataset.method !== draft.method.name;
    const wanted =
      settings && !isOwn(settings.images) && `${settings.images} ${settings.knobs.colour}`;
    if (wanted && wanted !== this.#prefetched) {
      this.#prefetched = wanted;
      this.#trainer.prefetch(settings);
    }
    this.#address.write(draft);
    this.#compareWithRun();
  }

  #compareWithRun() {
    const { run, takeaway } = this.#stage;
    const { settings, draft, editor, isSliding } = this.#form;
    // While a slider's value is being checked, the run is about to follow it.
    if (isSliding) return;
    const isStale = !!run && JSON.stringify(settings) !== JSON.stringify(run.settings);
    this.#notices.update(this.#adapter, draft.method, isStale);
    takeaway.offerSettings(canRun(settings, editor.current) ? settings : null, run, isStale);
  }

  /** A run may find that the GPU has gone, or come back. */
  #followAdapter() {
    const { run } = this.#stage;
    if (!run?.isUnderWay || run.adapter === undefined || run.adapter === this.#adapter) return;
    this.#adapter = run.adapter;
    this.#compareWithRun();
  }

  async #start() {
    const press = ++this.#presses;
    const { editor } = this.#form;
    if (!this.#form.settings) return this.#form.pointAtProblem();
    this.#adapter ??= await this.#trainer.adapter();
    const objective = await editor.objective().catch(() => null);
    const { settings } = this.#form;
    if (press !== this.#presses || !settings) return;
    if (!this.#adapter && !settings.method.runsOnCpu) return this.#notices.pointAtAdapter();
    // The editor is already saying why.
    if (!objective || !canRun(settings, objective)) return editor.input.focus();
    this.#begin(settings, objective);
    this.#stage.bar.reveal();
  }

  /**
   * @param {Settings} settings
   * @param {Objective} objective
   */
  #begin(settings, objective) {
    this.#stage.run?.stop();
    this.#stage.show(new LiveRun(this.#trainer, settings, objective, this.#stage.drawSoon));
    this.#compareWithRun();
  }

  /**
   * A slider steers the run on show. If that is of something else, it starts one.
   * @param {Objective | null} objective
   */
  #steer(objective) {
    const [{ settings }, { run }] = [this.#form, this.#stage];
    if (!settings || !objective || !canRun(settings, objective)) return;
    if (!this.#adapter && !settings.method.runsOnCpu) return;
    if (run && withoutValues(run.settings) === withoutValues(settings)) {
      run.steer(objective, settings.contrast);
    } else {
      this.#begin(settings, objective);
    }
    this.#stage.catchUp();
  }

  /** @param {Setup["example"]} example */
  async #runExample({ method, contrast, knobs }) {
    this.#form.chooseMethod(method);
    const { draft } = this.#form;
    this.#form.draft = { ...draft, contrast, texts: withDefaults(draft.method, spelled(knobs)) };
    await this.#start();
  }

  /** @param {import("./run/advice.js").Remedy} remedy */
  #tryRemedy({ knobs = {}, contrast }) {
    if (!this.#stage.run) return;
    const draft = draftOf(this.#stage.run.settings);
    const texts = { ...draft.texts, ...spelled(knobs) };
    this.#form.draft = { ...draft, contrast: contrast ?? draft.contrast, texts };
    this.#start();
  }

  /** @param {LiveRun} run */
  #bringBack(run) {
    this.#presses++;
    this.#form.draft = draftOf(run.settings);
    if (run === this.#stage.run) return;
    this.#stage.run?.stop();
    this.#trainer.getReady(run.settings);
    this.#stage.show(run);
    this.#compareWithRun();
  }

  /** @param {File[]} files */
  async #usePictures(files) {
    const name = `${OWN_PICTURES}-${++this.#drops}`;
    const shape = shapeOf(readKnobs(this.#form.draft).knobs);
    this.#notices.tell(["Reading the pictures…"]);
    try {
      const { count, leftOut } = await this.#trainer.addPictures(name, files, shape);
      if (count)
        this.#form.addImages(name, count === 1 ? "Your picture" : `Your ${count} pictures`);
      this.#notices.tellOfPictures(count, leftOut);
    } catch (error) {
      this.#notices.tell([/** @type {Error} */ (error).message]);
    }
  }
}

/**
 * @param {Settings | null} settings
 * @param {Objective | null} objective
 */
function canRun(settings, objective) {
  if (!settings || !objective) return false;
  return !(objective.flat && settings.method.refusesFlat && settings.knobs.whiten);
}

/** @param {Settings} settings */
const withoutValues = (settings) =>
  JSON.stringify({ ...settings, contrast: settings.contrast.split(/\bwhere\b/i)[0] });
