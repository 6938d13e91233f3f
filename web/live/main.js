import { wrap } from "comlink";
import { find } from "../shared/dom.js";
import { Demo } from "./demo.js";
import { Compiler } from "./editor/compiler.js";
import { readFragment } from "./settings/link.js";
import { settingsOf } from "./settings/table.js";

const root = find(document, "#demo");
/** @type {import("./demo.js").Setup} */
const setup = JSON.parse(find(document, "#setup").textContent);

/** @type {<Exposed>(file: string) => import("comlink").Remote<Exposed>} */
const connect = (file) => {
  const worker = new Worker(new URL(file, import.meta.url), { type: "module" });
  worker.onerror = () => {
    find(root, "#notes").textContent =
      "A part of this page did not load, or has failed. Reload it.";
  };
  return wrap(worker);
};

/** @type {import("comlink").Remote<typeof import("./run/trainer.js").Trainer>} */
const Trainer = connect("./worker.js");
/** @type {() => import("./run/measurer.js").RemoteAnalyst} */
const startAnalyst = () => connect("./measure-worker.js");
const { draft } = readFragment(setup.table, location.hash, {});
const compiler = new Compiler({ presets: [...setup.presets, ...setup.defaults] });
// If a link's objective needs Python, that takes longer to start than anything else does.
const compiling = compiler.compile(draft.contrast).catch(() => null);

const trainer = await new Trainer(setup.table, setup.kernels, location.href);
const settings = settingsOf(draft);
if (settings) {
  trainer.expect(settings);
  compiling.then((objective) => objective && trainer.compile(settings, objective));
}
new Demo(root, setup, { compiler, trainer, startAnalyst }, await trainer.adapter());
