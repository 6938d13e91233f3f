// Runs the Python objective compiler in Pyodide, off the page's thread.
import { expose } from "comlink";

const RUNTIME = new URL("../pyodide/", import.meta.url);

/** @type {(request: string) => string} */
let answer;

/** Pyodide only logs a failure to fetch or instantiate its WebAssembly, and then waits for ever. */
function instantiationFailure() {
  return new Promise((_, reject) => {
    const instantiate = WebAssembly.instantiateStreaming;
    WebAssembly.instantiateStreaming = (source, imports) => {
      const instance = instantiate(source, imports);
      instance.catch(reject);
      return instance;
    };
  });
}

/** @returns {Promise<import("pyodide").PyodideInterface>} */
async function loadRuntime() {
  const { loadPyodide } = await import(new URL("pyodide.mjs", RUNTIME).href);
  return Promise.race([instantiationFailure(), loadPyodide({ indexURL: RUNTIME.href })]);
}

/** @param {string} name */
async function download(name) {
  const response = await fetch(new URL(name, RUNTIME));
  if (!response.ok) throw new Error(`${name}: HTTP ${response.status}`);
  return response.arrayBuffer();
}

const compiler = {
  /** @param {string} archive */
  async load(archive) {
    const [pyodide, modules] = await Promise.all([loadRuntime(), download(archive)]);
    pyodide.unpackArchive(modules, "zip");
    answer = pyodide.pyimport("wgsl.describe").answer;
    // The first objective and the first unknown name pay for imports and for warming WebAssembly.
    for (const text of ["-log(1 + |u|)", "coshh(u)"]) compiler.check(text);
  },

  /**
   * The text is only ever an argument of the compiler: it is never run as Python.
   * @param {string} text
   */
  check: (text) => JSON.parse(answer(JSON.stringify(text))),
};

/** @typedef {typeof compiler} CompilerWorker */
expose(compiler);
