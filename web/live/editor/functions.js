/**
 * A compiled objective, as `wgsl.describe` gives it.
 * @typedef {object} Objective
 * @property {string} text
 * @property {string} wgsl defines `G`, `dG` and `ddG`
 * @property {string} javascript
 * @property {string} mathml
 * @property {string[]} warnings
 * @property {boolean} flat whether it is flat on whitened data; the last warning then says so
 * @property {{wgsl: string, values: number[]}} steerable `G`, `dG` and `ddG` again, which read
 *   `values[i]` as `parameter(i)`. This WGSL seldom changes when only the parameters do.
 * @property {import("./sliders.js").Parameter[]} parameters
 * @property {string[]} pieces the text, cut so that every second piece is a parameter's value
 */

/** @typedef {Record<"G" | "dG" | "ddG" | "objective_heading", (u: number) => number>} ObjectiveFunctions */

/**
 * G and its derivatives. The code is the compiler's own, and holds nothing typed but numbers:
 * pass only what the compiler returned, never an object from a link or from storage.
 * @param {Objective} objective
 * @returns {ObjectiveFunctions}
 */
export function objectiveFunctions(objective) {
  return new Function(`return ${objective.javascript};`)();
}
