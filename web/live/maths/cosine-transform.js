import { multiplyRows, transpose } from "../../shared/vectors.js";

/**
 * The orthonormal cosine transform of each row of a matrix, for rows of any length. The result is
 * transposed, so that a second transform takes the columns.
 *
 * Even frequencies are symmetric about a row's middle and odd ones antisymmetric, so each kind
 * needs only half of the row, and the work is halved.
 */
export class CosineTransform {
  #half;
  #cosines;
  #transposed;

  /** @param {number} side */
  constructor(side) {
    const half = Math.ceil(side / 2);
    this.side = side;
    this.#half = half;
    this.#cosines = [0, 1].map((parity) =>
      new Float32Array(half * half).map((_, i) => {
        const frequency = 2 * Math.floor(i / half) + parity;
        const weight = Math.sqrt((frequency ? 2 : 1) / side);
        return weight * Math.cos((Math.PI * frequency * ((i % half) + 0.5)) / side);
      }),
    );
    this.#transposed = this.#cosines.map((matrix) => transpose(matrix, half));
  }

  /** @param {Float32Array} matrix */
  forward(matrix) {
    const [side, half, rows] = [this.side, this.#half, matrix.length / this.side];
    const result = new Float32Array(matrix.length);
    const folded = new Float32Array(rows * half);
    for (const parity of [0, 1]) {
      for (let row = 0; row < rows; row++) {
        for (let i = 0, mirror = side - 1; i < half; i++, mirror--) {
          const other = i === mirror ? 0 : matrix[row * side + mirror];
          folded[row * half + i] = matrix[row * side + i] + (1 - 2 * parity) * other;
        }
      }
      const part = multiplyRows(this.#cosines[parity], folded, half);
      for (let frequency = parity, at = 0; frequency < side; frequency += 2) {
        for (let row = 0; row < rows; row++) result[frequency * rows + row] = part[at++];
      }
    }
    return result;
  }

  /** @param {Float32Array} matrix */
  inverse(matrix) {
    const [side, half, rows] = [this.side, this.#half, matrix.length / this.side];
    const [even, odd] = [0, 1].map((parity) => {
      const picked = new Float32Array(rows * half);
      for (let row = 0; row < rows; row++) {
        for (let frequency = parity; frequency < side; frequency += 2) {
          picked[row * half + (frequency >> 1)] = matrix[row * side + frequency];
        }
      }
      return multiplyRows(this.#transposed[parity], picked, half);
    });
    const result = new Float32Array(matrix.length);
    for (let i = 0, at = 0; i < half; i++) {
      for (let row = 0; row < rows; row++, at++) {
        result[at] = even[at] + odd[at];
        result[(side - 1 - i) * rows + row] = even[at] - odd[at];
      }
    }
    return result;
  }
}
