// Fits and statistics have threads of their own, so that they hold up neither page nor training.

import { expose } from "comlink";
import { fitGabor } from "../../shared/gabor.js";
import { rowsOf } from "../../shared/vectors.js";
import { objectiveFunctions } from "../editor/functions.js";
import { distributionOf } from "../maths/statistics.js";

const analyst = {
  fit: fitGabor,

  /**
   * @param {Float32Array} projections A row for each unit.
   * @param {number} units
   * @param {import("../editor/functions.js").Objective} objective
   */
  distributions(projections, units, objective) {
    const { G } = objectiveFunctions(objective);
    return rowsOf(projections, projections.length / units).map((row) => distributionOf(row, G));
  },
};

/** @typedef {typeof analyst} Analyst */
expose(analyst);
