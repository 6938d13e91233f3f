// Pairs the units of two runs by the likeness of their tiles.

import { dot, norm, normalise, rowsOf } from "../shared/vectors.js";

/** @typedef {{first: number, second: number, cosine: number}} Pair */

/**
 * Each tile scaled to unit length, in place. A blank one stays blank.
 * @param {Float32Array} tiles
 * @param {number} length the values in a tile
 */
export function unitTiles(tiles, length) {
  for (const tile of rowsOf(tiles, length)) {
    if (norm(tile) > 0) normalise(tile);
  }
  return tiles;
}

/**
 * Takes the most alike pair of those not yet taken, until one run has no units left.
 * @param {Float32Array} firstTiles
 * @param {Float32Array} secondTiles
 * @param {number} length the values in a tile
 * @returns {Pair[]} the most alike first
 */
export function matchUnits(firstTiles, secondTiles, length) {
  const [firsts, seconds] = [firstTiles, secondTiles].map((all) =>
    rowsOf(unitTiles(all, length), length),
  );
  const candidates = firsts.flatMap((a, first) =>
    seconds.map((b, second) => ({ first, second, cosine: dot(a, b) })),
  );
  candidates.sort((a, b) => Math.abs(b.cosine) - Math.abs(a.cosine));
  const [takenFirsts, takenSeconds] = [new Set(), new Set()];
  return candidates.filter(({ first, second }) => {
    if (takenFirsts.has(first) || takenSeconds.has(second)) return false;
    takenFirsts.add(first);
    takenSeconds.add(second);
    return true;
  });
}
