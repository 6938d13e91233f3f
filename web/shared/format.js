// How numbers are printed. One that is missing prints as a dash.

/** @typedef {number | null | undefined} Value */

/** @type {Map<string, Intl.NumberFormat>} */
const formats = new Map();

/**
 * @param {Value} value
 * @param {Intl.NumberFormatOptions} options
 */
function format(value, options) {
  if (value == null || !Number.isFinite(value)) return "–";
  const key = JSON.stringify(options);
  const known =
    formats.get(key) ?? new Intl.NumberFormat("en", { signDisplay: "negative", ...options });
  formats.set(key, known);
  return known.format(value).replaceAll("-", "−");
}

/** @param {Value} value */
export const fixed = (value, places = 2) =>
  format(value, { minimumFractionDigits: places, maximumFractionDigits: places });

/** @param {Value} value */
export const count = (value) => fixed(value, 0);

/** @param {Value} value */
export function significant(value, digits = 3) {
  const size = Math.abs(value ?? 0);
  const notation = size >= 1e6 || (size > 0 && size < 1e-4) ? "scientific" : "standard";
  return format(value, { maximumSignificantDigits: digits, notation }).replace("E", "e");
}

/** @param {Value} share */
export const percent = (share, places = 0) =>
  format(share, { style: "percent", minimumFractionDigits: places, maximumFractionDigits: places });

/** @param {number} value a power of ten */
export function powerOfTen(value) {
  const exponent = Math.round(Math.log10(value));
  if (exponent >= -2 && exponent <= 3) return significant(value);
  return `10${String(exponent).replace(/./g, (digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(digit)] ?? "⁻")}`;
}
