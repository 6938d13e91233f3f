// The shape of a patch, and so of a tile. In colour, each pixel's red, green and blue lie together.

/** @typedef {number[]} Shape [side, side] or [side, side, 3], as in Python. */

/** @param {Shape} shape */
export const sideOf = (shape) => shape[0];

/** @param {Shape} shape */
export const channelsOf = (shape) => shape[2] ?? 1;

/** @param {Shape} shape */
export const isColour = (shape) => channelsOf(shape) > 1;

/** @param {Shape} shape */
export const valuesIn = (shape) => sideOf(shape) ** 2 * channelsOf(shape);
