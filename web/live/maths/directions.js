// The twin of count_distinct in gaborlab/analysis/directions.py.

import { dot, norm, rowsOf } from "../../shared/vectors.js";

const SAME_DIRECTION = 0.9;

/**
 * The number of greedy clusters: a unit that is like no earlier leader leads one of its own.
 * @param {Float32Array} units
 * @param {number} dims
 */
export function countDistinct(units, dims) {
  /** @type {{unit: Float32Array, length: number}[]} */
  const leaders = [];
  for (const unit of rowsOf(units, dims)) {
    const length = norm(unit);
    const follows = leaders.some(
      (leader) => Math.abs(dot(unit, leader.unit)) >= SAME_DIRECTION * length * leader.length,
    );
    if (length > 0 && !follows) leaders.push({ unit, length });
  }
  return leaders.length;
}
