// The page's state lives in its address: #01c?v=1&run=NAME&t=40&unit=7&view=filters&sort=fit

const FORMAT = "1";

/** @typedef {Record<string, string | undefined>} Settings What is left out has its default. */
/** @typedef {{tab: string, settings: Settings}} Address */
/** @typedef {(changes: Settings) => void} Change */

/**
 * @param {string} hash
 * @returns {Address}
 */
export function parse(hash) {
  const [tab, ...query] = hash.slice(1).split("?");
  const { v: _, ...settings } = Object.fromEntries(new URLSearchParams(query.join("?")));
  return { tab, settings };
}

/** @param {Address} address */
export function href({ tab, settings }) {
  const given = /** @type {string[][]} */ (Object.entries(settings).filter(([, value]) => value));
  return given.length ? `#${tab}?${new URLSearchParams([["v", FORMAT], ...given])}` : `#${tab}`;
}

/**
 * Addresses count from 1, as the page does.
 * @param {string | undefined} text
 * @param {number} length
 * @returns {number | undefined} counted from 0; undefined if it is not one of so many
 */
export function indexFrom(text, length) {
  const number = Number(text);
  return Number.isInteger(number) && number >= 1 && number <= length ? number - 1 : undefined;
}

/** @param {number | null} index */
export const textFrom = (index) => (index === null ? undefined : String(index + 1));
