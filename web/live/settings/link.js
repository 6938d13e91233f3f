// Settings as the fragment of an address, which no server sees.

import { isOwn, OWN_PICTURES, spelled, withDefaults } from "./table.js";

/** @typedef {import("./table.js").Draft} Draft */

const LONGEST_QUOTE = 40;

/**
 * Names every knob, so that a link keeps its meaning if a default changes.
 * @param {import("./table.js").Table} table
 * @param {Draft} draft
 */
export function fragmentOf({ linkVersion }, { method, images, contrast, texts }) {
  const source = isOwn(images) ? OWN_PICTURES : images;
  const head = { v: String(linkVersion), method: method.name, images: source, contrast };
  return `#${new URLSearchParams({ ...head, ...texts })}`.replaceAll("+", "%20");
}

/**
 * The settings that a fragment asks for, with a note of all that could not be honoured.
 * A value that is out of range is kept, for the controls to point at.
 * @param {import("./table.js").Table} table
 * @param {string} fragment
 * @param {Record<string, string>} sizes Defaults that suit this browser.
 * @returns {{draft: Draft, notes: string[]}}
 */
export function readFragment(table, fragment, sizes) {
  // A plus sign that was typed into an address is an addition; URLSearchParams would drop it.
  const fields = fragment.includes("=") ? fragment.slice(1).replaceAll("+", "%2B") : "";
  const {
    v,
    method: name,
    images: source,
    contrast,
    color,
    ...given
  } = Object.fromEntries(new URLSearchParams(fields));
  const method = table.methods.find((one) => one.name === (name ?? table.methods[0].name));
  if (!method || (v !== undefined && v !== String(table.linkVersion))) {
    const cause = method
      ? `is in format ${quoted(v)}, which this site does not know`
      : `asks for the method ${quoted(name)}, which cannot run live`;
    const notes = [`The link ${cause}. These are the default settings.`];
    return { draft: readFragment(table, "", sizes).draft, notes };
  }

  const notes = [];
  const dataSet = table.dataSets.find((one) => one.name === source) ?? table.dataSets[0];
  if (source === OWN_PICTURES) {
    notes.push(
      `The link was made on someone's own pictures, which no link carries. Drop them here, or run on ${dataSet.title}.`,
    );
  } else if (source !== undefined && source !== dataSet.name) {
    notes.push(
      `The link asks for the images ${quoted(source)}, which this site does not have. ${dataSet.title} will be used, so the units will differ.`,
    );
  }
  if (color !== undefined) given.colour ??= color;
  const implied = v === undefined ? {} : spelled(method.linkDefaults);
  const texts = withDefaults(method, { ...sizes, ...implied, ...given });
  const strangers = Object.keys(given).filter((key) => !Object.hasOwn(texts, key));
  if (strangers.length) {
    notes.push(
      `${method.title} has no setting ${quoted(strangers.join(", "))} here, so that part of the link was left out.`,
    );
  }
  return {
    draft: { method, images: dataSet.name, contrast: contrast ?? method.contrast, texts },
    notes,
  };
}

/** @param {string} text */
const quoted = (text) =>
  `“${text.slice(0, LONGEST_QUOTE)}${text.length > LONGEST_QUOTE ? "…" : ""}”`;
