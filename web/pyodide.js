// The files that run the objective compiler in a browser: Pyodide, and Python as bytecode.
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { loadPyodide, version } from "pyodide";

const project = fileURLToPath(new URL("..", import.meta.url));
const runtime = join(project, "node_modules/pyodide");
const packer = join(project, "web/bytecode.py");

/** @param {string} folder */
export async function writeRuntime(folder) {
  fs.rmSync(folder, { recursive: true, force: true });
  for (const file of ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm"]) {
    fs.cpSync(join(runtime, file), join(folder, file));
  }
  // No packages are shipped, so none is listed.
  const { info } = JSON.parse(fs.readFileSync(join(runtime, "pyodide-lock.json"), "utf8"));
  fs.writeFileSync(join(folder, "pyodide-lock.json"), JSON.stringify({ info, packages: {} }));
  fs.cpSync(await bytecode(), join(folder, "python_stdlib.zip"));
}

/** The archive's path. It takes seconds to make, and so is kept until its sources change. */
async function bytecode() {
  const modules = fs.readdirSync(join(project, "wgsl")).filter((name) => name.endsWith(".py"));
  const hash = createHash("sha256").update(version).update(fs.readFileSync(packer));
  for (const name of modules)
    hash.update(name).update(fs.readFileSync(join(project, "wgsl", name)));
  const kept = join(project, "node_modules/.cache/gaborlab", `${hash.digest("hex")}.zip`);
  if (fs.existsSync(kept)) return kept;

  const pyodide = await loadPyodide({ env: { PYTHONHASHSEED: "0" } });
  pyodide.mountNodeFS("/project", project);
  pyodide.runPython(`${fs.readFileSync(packer)}\npack("/project", "/bytecode.zip")`);
  fs.mkdirSync(dirname(kept), { recursive: true });
  // Another build may be looking for it.
  fs.writeFileSync(`${kept}.${process.pid}`, pyodide.FS.readFile("/bytecode.zip"));
  fs.renameSync(`${kept}.${process.pid}`, kept);
  return kept;
}
