// A page that holds nothing but the editor.
import { Compiler } from "../../web/live/editor/compiler.js";
import { ObjectiveEditor } from "../../web/live/editor/editor.js";

const setup = await (await fetch("setup.json")).json();
globalThis.changes = [];
globalThis.steered = [];
globalThis.submissions = 0;
globalThis.compiler = new Compiler(setup);
globalThis.editor = new ObjectiveEditor(document.querySelector("#editor"), compiler, {
  text: setup.presets[0].objective.text,
  onChange: (objective) => changes.push(objective?.text ?? null),
  onSteer: (objective) => steered.push(objective),
  onSubmit: () => submissions++,
});
