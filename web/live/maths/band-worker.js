// Holds some rows of a large symmetric matrix.

import { expose } from "comlink";
import { multiplyBand } from "./symmetric.js";

/** @type {[rows: Float64Array, first: number]} */
let held;

const band = {
  /** @param {typeof held} given */
  hold(...given) {
    held = given;
  },
  /** @param {Float64Array} vector */
  times: (vector) => multiplyBand(...held, vector),
};

/** @typedef {typeof band} Band */
expose(band);
