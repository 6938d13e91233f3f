// On the GPU, both sides of a matrix are padded with zeros, so that kernels need no edge cases.

/** @import { Context } from "./context.js" */

/**
 * @param {Context} context
 * @param {Float32Array} matrix
 * @param {number} columns
 */
export function pad(context, matrix, columns) {
  const rows = matrix.length / columns;
  const stride = context.padded(columns);
  const padded = new Float32Array(context.padded(rows) * stride);
  for (let row = 0; row < rows; row++) {
    padded.set(matrix.subarray(row * columns, (row + 1) * columns), row * stride);
  }
  return padded;
}

/**
 * @param {Context} context
 * @param {Float32Array} padded
 * @param {number} rows
 * @param {number} columns
 */
export function unpad(context, padded, rows, columns) {
  const stride = context.padded(columns);
  const matrix = new Float32Array(rows * columns);
  for (let row = 0; row < rows; row++) {
    matrix.set(padded.subarray(row * stride, row * stride + columns), row * columns);
  }
  return matrix;
}
