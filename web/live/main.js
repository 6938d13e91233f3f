import { wrap } from "comlink";
import { find } from "../shared/dom.js";
import { Demo } from "./demo.js";

const root = find(document, "#demo");
/** @type {import("./demo.js").Setup} */
const setup = JSON.parse(find(document, "#setup").textContent);

const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
worker.onerror = () => {
  find(root, "#notes").textContent = "A part of this page did not load, or has failed. Reload it.";
};
/** @type {import("comlink").Remote<typeof import("./run/trainer.js").Trainer>} */
const Trainer = wrap(worker);
const trainer = await new Trainer(setup.table, setup.kernels, location.href);
new Demo(root, setup, trainer, await trainer.adapter());
