// Pairs the units of two runs by the likeness of their tiles.

/** @typedef {{first: number, second: number, cosine: number}} Pair */

/**
 * Each tile scaled to unit length, in place. A blank one stays blank.
 * @param {Float32Array} tiles
 * @param {number} size
 */
export function unitTiles(tiles, size) {
  for (const tile of split(tiles, size)) {
    const length = Math.sqrt(dot(tile, tile)) || 1;
    for (let i = 0; i < tile.length; i++) tile[i] /= length;
  }
  return tiles;
}

/**
 * Takes the most alike pair of those not yet taken, until one run has no units left.
 * @param {Float32Array} firstTiles
 * @param {Float32Array} secondTiles
 * @param {number} size
 * @returns {Pair[]} the most alike first
 */
export function matchUnits(firstTiles, secondTiles, size) {
  const [firsts, seconds] = [firstTiles, secondTiles].map((all) =>
    split(unitTiles(all, size), size),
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

/**
 * @param {Float32Array} tiles
 * @param {number} size
 */
export function split(tiles, size) {
  const area = size * size;
  return Array.from({ length: tiles.length / area }, (_, i) =>
    tiles.subarray(i * area, (i + 1) * area),
  );
}

/**
 * @param {Float32Array} a
 * @param {Float32Array} b
 */
function dot(a, b) {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}
