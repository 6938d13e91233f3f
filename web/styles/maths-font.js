// Cuts the maths font down to what formulas use, which leaves a fifth of its weight.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";

// Despite its name this file is the whole font, with its MATH table.
const FONT = "@fontsource/stix-two-math/files/stix-two-math-latin-400-normal.woff2";
const RANGES = {
  latin: [0x20, 0xff],
  accents: [0x2c6, 0x30c],
  greek: [0x391, 0x3f6],
  punctuation: [0x2000, 0x2064],
  letterlike: [0x2102, 0x2134],
  arrows: [0x2190, 0x2194],
  doubleArrows: [0x21d0, 0x21d4],
  operators: [0x2200, 0x22c5],
  dotsAndCeilings: [0x22ee, 0x230b],
  brackets: [0x27e6, 0x27e9],
  boldAndItalic: [0x1d400, 0x1d467],
  scriptCapitals: [0x1d49c, 0x1d4b5],
  blackboardCapitals: [0x1d538, 0x1d551],
  sansCapitals: [0x1d5a0, 0x1d5b9],
  italicGreek: [0x1d6e2, 0x1d71b],
};

/** The path of the smaller font, which is made once. */
export async function mathsFont() {
  const font = readFileSync(new URL(`../../node_modules/${FONT}`, import.meta.url));
  const characters = Object.values(RANGES)
    .flatMap(([first, last]) => Array.from({ length: last - first + 1 }, (_, i) => first + i))
    .map((code) => String.fromCodePoint(code))
    .join("");
  const key = createHash("sha256").update(font).update(characters).digest("hex").slice(0, 16);
  const cached = `../../node_modules/.cache/gaborlab/${key}/maths.woff2`;
  const path = fileURLToPath(new URL(cached, import.meta.url));
  if (!existsSync(path)) {
    // @ts-expect-error: the package has no types
    const { default: subsetFont } = await import("subset-font");
    const draft = `${path}.${process.pid}`;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(draft, await subsetFont(font, characters, { targetFormat: "woff2" }));
    renameSync(draft, path);
  }
  return path;
}
