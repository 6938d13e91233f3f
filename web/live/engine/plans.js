// The data that wgsl/plans makes, and the arithmetic on sizes that it holds.

/** @typedef {number | string | [string, Formula, Formula]} Formula */
/** @typedef {Record<string, number>} Sizes */

/**
 * @typedef {object} Dispatch
 * @property {string[]} kernels
 * @property {Record<string, Formula>} constants
 * @property {[number, GPUBufferBindingType, string][]} bindings
 * @property {Formula[]} groups
 * @property {Formula} work Multiply-adds.
 * @property {Formula} unroll The longest of its marked loops to write out.
 */

/** @typedef {Dispatch | {times: Formula, stages: Stage[]}} Stage */

/**
 * @typedef {object} Plan
 * @property {string[]} settings
 * @property {Record<string, Formula>} sizes
 * @property {Sizes[]} shapes
 * @property {Formula} fits
 * @property {Formula} trial_steps
 * @property {Formula} longest
 * @property {Record<string, Formula>} buffers
 * @property {Stage[]} setup
 * @property {Stage[]} step
 * @property {Stage[]} report
 * @property {string[]} readout
 * @property {string[]} witnesses
 */

/**
 * @typedef {object} Bundle
 * @property {number} padding
 * @property {Record<string, string>} kernels
 * @property {Record<string, Plan>} methods
 * @property {Plan} project
 * @property {Plan} moments
 * @property {Plan} whitening
 */

/** @type {Record<string, (a: number, b: number) => number>} */
const OPERATORS = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "//": (a, b) => Math.floor(a / b),
  "<=": (a, b) => Number(a <= b),
  min: Math.min,
  max: Math.max,
};

/**
 * @param {Formula} formula
 * @param {Sizes} sizes
 * @returns {number}
 */
export function evaluate(formula, sizes) {
  if (typeof formula === "number") return formula;
  if (typeof formula === "string") return sizes[formula];
  const [name, first, second] = formula;
  return OPERATORS[name](evaluate(first, sizes), evaluate(second, sizes));
}

/**
 * All the sizes of a plan, once for each of its shapes that fits.
 * @param {Plan} plan
 * @param {Sizes} given
 */
export function fittingSizes(plan, given) {
  return plan.shapes
    .map((shape) => {
      const sizes = { ...given, ...shape };
      for (const [name, formula] of Object.entries(plan.sizes)) {
        sizes[name] = evaluate(formula, sizes);
      }
      return sizes;
    })
    .filter((sizes) => evaluate(plan.fits, sizes));
}
