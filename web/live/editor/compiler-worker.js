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

const compiler = {
  async load() {
    // The compiler's modules are in the archive of the standard library.
    answer = (await loadRuntime()).pyimport("wgsl.describe").answer;
  },

  /**
   * The text is only ever an argument of the compiler: it is never run as Python.
   * @param {string} text
   */
  check: (text) => JSON.parse(answer(JSON.stringify(text))),
};

/** @typedef {typeof compiler} CompilerWorker */
expose(compiler);
