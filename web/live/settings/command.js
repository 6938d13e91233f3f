// The shell command that makes the same run in Python.

import { isOwn } from "./table.js";

/** @param {import("./table.js").Settings} settings */
export function commandFor({ method, images, contrast, knobs }) {
  const assignments = method.knobs
    .filter(({ name, commandDefault }) => knobs[name] !== commandDefault)
    .map(({ name }) => `${name}=${knobs[name]}`);
  return [
    ...["gaborlab", "run", method.name],
    ...["--images", isOwn(images) ? "FOLDER_OF_PICTURES" : images],
    ...[`contrast=${contrast}`, ...assignments].flatMap((assignment) => ["--set", assignment]),
    ...["--out", `live-${method.name}`],
  ]
    .map(quote)
    .join(" ");
}

/**
 * For a POSIX shell, where nothing between single quotes is special.
 * @param {string} word
 */
const quote = (word) => (/^[\w=./+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
