// A symmetric matrix times one vector after another. A large one is shared out among workers.

import { transfer, wrap } from "comlink";
import { addScaled } from "../../shared/vectors.js";

/** Fewer take less time than the messages do. */
const ENTRIES_FOR_A_WORKER = 2 ** 18;
const MOST_WORKERS = 8;

/**
 * @param {Float64Array} matrix Only its lower triangle is read.
 * @param {number} size
 * @returns {{times: (vector: Float64Array) => Promise<Float64Array>, close: () => void}}
 */
export function symmetricProduct(matrix, size) {
  const wanted = Math.min(Math.floor(size ** 2 / 2 / ENTRIES_FOR_A_WORKER), MOST_WORKERS);
  const count = wanted > 1 ? Math.min(wanted, navigator.hardwareConcurrency) : 1;
  if (count === 1) return { times: async (vector) => multiplyBand(matrix, 0, vector), close() {} };

  const address = new URL("./band-worker.js", import.meta.url);
  const workers = Array.from({ length: count }, () => new Worker(address, { type: "module" }));
  /** @type {Promise<never>} */
  const failure = new Promise((_, reject) => {
    const fail = () => reject(new Error("A part of this page did not load. Reload it."));
    for (const worker of workers) worker.onerror = fail;
  });
  const bands = workers.map((worker, i) => {
    // So that each has as much of the triangle.
    const [first, end] = [i, i + 1].map((edge) => Math.round(size * Math.sqrt(edge / count)));
    const rows = matrix.slice(first * size, end * size);
    /** @type {import("comlink").Remote<import("./band-worker.js").Band>} */
    const band = wrap(worker);
    band.hold(transfer(rows, [rows.buffer]), first);
    return band;
  });
  return {
    async times(vector) {
      const parts = Promise.all(bands.map((band) => band.times(vector)));
      const [product, ...others] = await Promise.race([parts, failure]);
      for (const other of others) addScaled(product, 1, other);
      return product;
    },
    close() {
      for (const worker of workers) worker.terminate();
    },
  };
}

/**
 * What some rows of the lower triangle, and their mirror image, add to the product. Each entry is
 * read once, and four rows at a time, so that one sum need not wait for the last.
 * @param {Float64Array} rows
 * @param {number} first The number of the first of them.
 * @param {Float64Array} vector
 */
export function multiplyBand(rows, first, vector) {
  const size = vector.length;
  const end = first + rows.length / size;
  const product = new Float64Array(size);
  for (let top = first; top < end; top += 4) {
    const at = (top - first) * size;
    const shared = top + 4 <= end ? top : 0;
    if (shared) addFourRows(product, rows, at, top, vector);
    for (let row = top, start = at; row < Math.min(top + 4, end); row++, start += size) {
      for (let i = shared; i < row; i++) {
        product[row] += rows[start + i] * vector[i];
        product[i] += rows[start + i] * vector[row];
      }
      product[row] += rows[start + row] * vector[row];
    }
  }
  return product;
}

/**
 * The part that is left of the diagonal, for the rows from `top`, which begin `at` that entry.
 * @param {Float64Array} product
 * @param {Float64Array} rows
 * @param {number} at
 * @param {number} top
 * @param {Float64Array} vector
 */
function addFourRows(product, rows, at, top, vector) {
  const size = vector.length;
  const weightA = vector[top];
  const weightB = vector[top + 1];
  const weightC = vector[top + 2];
  const weightD = vector[top + 3];
  let sumA = 0;
  let sumB = 0;
  let sumC = 0;
  let sumD = 0;
  for (let i = 0; i < top; i++) {
    const a = rows[at + i];
    const b = rows[at + size + i];
    const c = rows[at + 2 * size + i];
    const d = rows[at + 3 * size + i];
    sumA += a * vector[i];
    sumB += b * vector[i];
    sumC += c * vector[i];
    sumD += d * vector[i];
    product[i] += a * weightA + b * weightB + c * weightC + d * weightD;
  }
  product[top] = sumA;
  product[top + 1] = sumB;
  product[top + 2] = sumC;
  product[top + 3] = sumD;
}
