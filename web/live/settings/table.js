// The table of settings that the site's builder writes, and how typed values are read against it.

import { count } from "../../shared/format.js";
import { valuesIn } from "../../shared/shape.js";

/** @typedef {number | boolean | "auto"} Value */

/**
 * @typedef {object} Knob
 * @property {string} name As in `gaborlab run --set`.
 * @property {string} label
 * @property {string} help
 * @property {"int" | "float" | "bool"} type
 * @property {Value} default
 * @property {Value | null} commandDefault What the command line takes if it is not told.
 * @property {number} low
 * @property {number} high
 * @property {boolean} positive
 * @property {boolean} canBeAuto
 */

/**
 * @typedef {object} Method
 * @property {string} name
 * @property {string} title
 * @property {string} timeLabel
 * @property {string} role What the typed expression is to this method.
 * @property {string} contrast The default expression.
 * @property {boolean} orthogonal
 * @property {boolean} oneAtATime
 * @property {boolean} runsOnCpu
 * @property {boolean} refusesFlat Whether a quadratic leaves it nothing to climb on whitened data.
 * @property {boolean} canRunAway Whether too high a rate can make what G is applied to overflow.
 * @property {boolean} countsDirections Whether its units can merge.
 * @property {boolean} flipsSigns Whether a step may turn a unit into its negative.
 * @property {"random" | "identity"} startsFrom
 * @property {Knob[]} knobs
 * @property {Record<string, Value>} linkDefaults What a link in format 1 means by leaving a knob out.
 */

/**
 * @typedef {object} Table
 * @property {number} linkVersion
 * @property {Record<string, number>} autoRate The constants of a rate that sets itself.
 * @property {number} shorterSide What a large picture is shrunk towards.
 * @property {Record<string, number>} sizesWithoutWebGpu
 * @property {Method[]} methods The default first.
 * @property {import("../data/bundles.js").DataSet[]} dataSets The default first.
 */

/**
 * Settings as they were typed or linked. They may be incomplete, or wrong.
 * @typedef {{method: Method, images: string, contrast: string, texts: Record<string, string>}} Draft
 */

/**
 * Checked values for all of a method's knobs. Only some methods have each of those named here.
 * @typedef {Record<string, Value> & Record<NumericKnob, number> & {whiten: boolean}} Knobs
 * @typedef {"patches" | "patch_size" | "dims" | "units" | "steps" | "tolerance" | "floor" | "seed"} NumericKnob
 * @typedef {{method: Method, images: string, contrast: string, knobs: Knobs}} Settings
 */

/** What a link calls the visitor's pictures. In the menu, each set has a number after it. */
export const OWN_PICTURES = "own";
export const AUTO = "auto";
/** These describe the data, and so outlast a change of method. */
export const DATA_KNOBS = ["patch_size", "colour", "patches", "dims", "floor", "whiten", "seed"];

const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const GROUPED = /^[1-9]\d{0,2}([,_\s]\d{3})+$/;

/** @param {string} images */
export const isOwn = (images) => images.startsWith(`${OWN_PICTURES}-`);

/**
 * @param {Knobs} knobs
 * @returns {import("../maths/patches.js").PatchShape}
 */
export const shapeOf = ({ patch_size: side, colour }) => (colour ? [side, side, 3] : [side, side]);

/**
 * Equal for two runs that train on the same data.
 * @param {Settings} settings
 */
export const dataKeyOf = ({ images, knobs }) =>
  JSON.stringify([images, ...DATA_KNOBS.map((name) => knobs[name])]);

/**
 * To a plan, a knob that sets itself is 0.
 * @param {Knobs} knobs
 * @returns {Record<NumericKnob | "rate", number> & Record<string, number>}
 */
export const numbersOf = (knobs) =>
  /** @type {any} */ (
    Object.fromEntries(
      Object.entries(knobs).map(([name, value]) => [name, value === AUTO ? 0 : Number(value)]),
    )
  );

/**
 * @param {Settings} settings
 * @returns {Draft}
 */
export const draftOf = ({ knobs, ...rest }) => ({ ...rest, texts: spelled(knobs) });

/** @param {Record<string, Value | string>} values */
export const spelled = (values) =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name, String(value)]));

/**
 * The values of a method's knobs, and for each that is wrong, what it must be.
 * @param {Draft} draft
 */
export function readKnobs({ method, texts }) {
  const knobs = /** @type {Knobs} */ ({});
  /** @type {Record<string, string>} */
  const problems = {};
  for (const knob of method.knobs) {
    const value = readValue(knob, texts[knob.name].trim());
    if (value === undefined) problems[knob.name] = `${knob.label} must be ${wanted(knob)}.`;
    else knobs[knob.name] = value;
  }
  if (knobs.patches <= knobs.dims) {
    problems.patches = `Patches N must be more than the ${knobs.dims} components.`;
  }
  const features = valuesIn(shapeOf(knobs));
  if (knobs.dims > features) {
    problems.dims = `Components M must be at most ${features}, the values in a patch of this size.`;
  }
  if (method.orthogonal && knobs.units > knobs.dims) {
    problems.units = `Units must be at most ${knobs.dims}: no more can be orthogonal in M components.`;
  }
  return { knobs, problems };
}

/**
 * @param {Draft} draft
 * @returns {Settings | null} Null if a knob is wrong.
 */
export function settingsOf(draft) {
  const [{ method, images, contrast }, { knobs, problems }] = [draft, readKnobs(draft)];
  return Object.keys(problems).length ? null : { method, images, contrast, knobs };
}

/**
 * A text for every knob of the method: the given one, or else its default.
 * @param {Method} method
 * @param {Record<string, string>} given
 */
export function withDefaults(method, given) {
  const texts = Object.fromEntries(
    method.knobs.map((knob) => [knob.name, given[knob.name] ?? String(knob.default)]),
  );
  if (method.orthogonal) texts.units = given.units ?? texts.dims;
  return texts;
}

/**
 * @param {Knob} knob
 * @param {string} text
 * @returns {Value | undefined}
 */
function readValue({ type, low, high, positive, canBeAuto }, text) {
  if (canBeAuto && text.toLowerCase() === AUTO) return AUTO;
  if (type === "bool") return [false, true].find((truth) => String(truth) === text.toLowerCase());
  // In a count, 50,000 is plain. In a rate, 1,000 might be one or a thousand, so it is refused.
  const digits = type === "int" && GROUPED.test(text) ? text.replace(/\D/g, "") : text;
  const spelling = digits.replaceAll("−", "-");
  const value = DECIMAL.test(spelling) ? Number(spelling) : NaN;
  // The GPU holds a rate in float32, where a tiny one is zero.
  const inRange = value >= low && value <= high && (!positive || Math.fround(value) > 0);
  // 50.000 is fifty thousand in much of the world, so a count takes no decimal point but in 2.5e4.
  const isWhole = Number.isInteger(value) && !/\.\d*$/.test(spelling);
  return inRange && (type === "float" || isWhole) ? value : undefined;
}

/** @param {Knob} knob */
function wanted({ type, low, high, positive, canBeAuto }) {
  if (type === "bool") return "true or false";
  if (type === "int") return `a whole number from ${positive ? 1 : low} to ${count(high)}`;
  return `${canBeAuto ? `${AUTO}, or ` : ""}a number ${positive ? "above 0 and up" : `from ${low}`} to ${count(high)}, written like 0.5 or 1e-3`;
}
