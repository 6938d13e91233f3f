// Bundles the browser's files: node web/build.js [--out FOLDER] [PAGE]...
// A page is a folder of web/ with a main.js. Its style.css and its *worker.js files are found by name.
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { build } from "esbuild";
import { writeRuntime } from "./pyodide.js";
import { mathsFont } from "./styles/maths-font.js";

const web = fileURLToPath(new URL(".", import.meta.url));

const { values, positionals } = parseArgs({
  options: { out: { type: "string" } },
  allowPositionals: true,
});
const out = resolve(values.out ?? join(web, "../site_builder/assets"));
const pages = positionals.length
  ? positionals
  : readdirSync(web).filter((name) => existsSync(join(web, name, "main.js")));
const alias = { "maths-font": await mathsFont() };

/**
 * @param {string} folder where the bundles go, under the output folder
 * @param {string[]} entries
 */
function bundle(folder, entries) {
  return build({
    entryPoints: entries.map((path) => ({ in: path, out: basename(path).replace(/\.\w+$/, "") })),
    outdir: join(out, folder),
    bundle: true,
    splitting: true,
    minify: true,
    format: "esm",
    target: ["es2022"],
    loader: { ".woff2": "file", ".svg": "copy" },
    alias,
    assetNames: "fonts/[name]",
    logLevel: "warning",
  });
}

/** @param {string} page */
function bundlePage(page) {
  rmSync(join(out, page), { recursive: true, force: true });
  const entries = readdirSync(join(web, page), { recursive: true, encoding: "utf8" })
    .filter((path) => /^(main\.js|style\.css)$|worker\.js$/.test(path))
    .map((path) => join(web, page, path));
  return bundle(page, entries);
}

/** The licences of the libraries and fonts, which ask to travel with them. */
function licences() {
  const { packages } = JSON.parse(readFileSync(join(web, "../package-lock.json"), "utf8"));
  const shipped = Object.keys(packages).filter((folder) => folder && !packages[folder].dev);
  const notices = shipped.map((folder) => {
    const path = join(web, "..", folder);
    const read = (/** @type {RegExp} */ pattern) =>
      readdirSync(path)
        .filter((name) => pattern.test(name))
        .map((name) => readFileSync(join(path, name), "utf8"));
    const texts = read(/^licen[cs]e/i);
    // Some have theirs only as the last section of the README.
    const sections = read(/^readme/i).flatMap((text) => text.match(/^#+ licen[cs]e.*/ims) ?? []);
    if (!texts.length) texts.push(...sections);
    const { version, license } = packages[folder];
    return [`${folder.replace("node_modules/", "")} ${version} (${license})`, ...texts].join(
      "\n\n",
    );
  });
  return notices.join("\n\n");
}

if (pages.includes("live")) await writeRuntime(join(out, "pyodide"));
rmSync(join(out, "fonts"), { recursive: true, force: true });
const common = ["site.css", "icon.svg"].map((file) => join(web, "styles", file));
// esbuild has already printed what went wrong.
await Promise.all([bundle(".", common), ...pages.map(bundlePage)]).catch(() => process.exit(1));
writeFileSync(join(out, "licences.txt"), licences());
