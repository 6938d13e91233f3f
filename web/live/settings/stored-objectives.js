// The visitor's list of objectives, in the browser's local storage.

const KEY = "gaborlab.objectives";
const VERSION = 1;

/**
 * The stored list, or null if there is none to use. What cannot be read is left where it is.
 * @returns {{texts: string[] | null, note: string}}
 */
export function loadObjectives() {
  try {
    const stored = localStorage.getItem(KEY);
    if (stored === null) return { texts: null, note: "" };
    const { version, objectives } = JSON.parse(stored);
    if (version === VERSION && objectives.every(isText)) return { texts: objectives, note: "" };
  } catch (error) {
    if (error instanceof DOMException) return { texts: null, note: BLOCKED };
  }
  const note = "The list that this browser has stored cannot be read, so these are the presets.";
  return { texts: null, note };
}

/**
 * @param {string[] | null} texts Null forgets the list.
 * @returns {string} what the visitor should know, if anything
 */
export function storeObjectives(texts) {
  try {
    if (texts) localStorage.setItem(KEY, JSON.stringify({ version: VERSION, objectives: texts }));
    else localStorage.removeItem(KEY);
    return "";
  } catch {
    return BLOCKED;
  }
}

const BLOCKED = "This browser is not storing the list, so changes last until the page is closed.";

/** @param {unknown} value */
const isText = (value) => typeof value === "string";
