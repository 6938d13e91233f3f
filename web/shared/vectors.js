// Matrices are flat typed arrays, row by row.

/** @typedef {Float32Array | Float64Array} Vector */

/**
 * Views, not copies.
 * @template {Vector} T
 * @param {T} matrix
 * @param {number} width
 */
export function rowsOf(matrix, width) {
  return Array.from(
    { length: matrix.length / width },
    (_, row) => /** @type {T} */ (matrix.subarray(row * width, (row + 1) * width)),
  );
}

/**
 * @param {Vector} a
 * @param {Vector} b
 */
export function dot(a, b) {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

/** @param {Vector} vector */
export const norm = (vector) => Math.sqrt(dot(vector, vector));

/** @param {Vector} vector */
export function normalise(vector) {
  const length = norm(vector);
  for (let i = 0; i < vector.length; i++) vector[i] /= length;
}

/**
 * @param {Vector} target
 * @param {number} weight
 * @param {Vector} vector
 */
export function addScaled(target, weight, vector) {
  for (let i = 0; i < target.length; i++) target[i] += weight * vector[i];
}

/**
 * Writes the dot product of `vector` with each row of `matrix`.
 * @param {Float32Array} matrix
 * @param {Float64Array} vector
 * @param {Float64Array} products
 */
export function multiply(matrix, vector, products) {
  const width = vector.length;
  const last = products.length - 1;
  // Four rows at once: their sums do not wait for each other, and they share each load of `vector`.
  // Past the end, the last row is simply done again.
  for (let first = 0; first <= last; first += 4) {
    const second = Math.min(first + 1, last);
    const third = Math.min(first + 2, last);
    const fourth = Math.min(first + 3, last);
    const a = first * width;
    const b = second * width;
    const c = third * width;
    const d = fourth * width;
    let sumA = 0;
    let sumB = 0;
    let sumC = 0;
    let sumD = 0;
    for (let i = 0; i < width; i++) {
      const weight = vector[i];
      sumA += weight * matrix[a + i];
      sumB += weight * matrix[b + i];
      sumC += weight * matrix[c + i];
      sumD += weight * matrix[d + i];
    }
    products[first] = sumA;
    products[second] = sumB;
    products[third] = sumC;
    products[fourth] = sumD;
  }
}

/**
 * The dot product of each row of `left` with each row of `right`: left · rightᵀ.
 * @param {Float32Array} left
 * @param {Float32Array} right
 * @param {number} width
 */
export function multiplyRows(left, right, width) {
  const vector = new Float64Array(width);
  const products = new Float64Array(right.length / width);
  const result = new Float32Array((left.length / width) * products.length);
  rowsOf(left, width).forEach((row, index) => {
    vector.set(row);
    multiply(right, vector, products);
    result.set(products, index * products.length);
  });
  return result;
}

/**
 * @param {Float32Array} matrix
 * @param {number} width
 */
export function transpose(matrix, width) {
  const height = matrix.length / width;
  const result = new Float32Array(matrix.length);
  for (let row = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      result[column * height + row] = matrix[row * width + column];
    }
  }
  return result;
}

/** @param {number[]} values */
export function median(values) {
  const sorted = Float64Array.from(values).sort();
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}
