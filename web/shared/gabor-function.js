// A fitted Gabor, drawn and judged. Pages that only show fits need not load the fitting.

import { isColour, sideOf } from "./shape.js";

/** @typedef {import("./gabor.js").GaborFit} GaborFit */
/** @typedef {import("./gabor.js").Fitted} Fitted */

const LOCALISED_WIDTH = 5 / 16;

/**
 * @param {Omit<Fitted, "r2">} fit
 * @param {import("./shape.js").Shape} shape
 */
export function renderGabor(fit, shape) {
  const pattern = renderPattern(fit, sideOf(shape));
  if (!isColour(shape)) return pattern;
  const colour = [fit.red ?? 0, fit.green ?? 0, fit.blue ?? 0];
  return new Float32Array(3 * pattern.length).map(
    (_, i) => pattern[Math.floor(i / 3)] * colour[i % 3],
  );
}

/**
 * @param {Omit<Fitted, "r2">} fit
 * @param {number} size
 */
function renderPattern(fit, size) {
  const angle = (fit.orientation * Math.PI) / 180;
  const [sin, cos] = [Math.sin(angle), Math.cos(angle)];
  return new Float32Array(size * size).map((_, pixel) => {
    const right = (pixel % size) - fit.x;
    const down = Math.floor(pixel / size) - fit.y;
    const across = right * sin + down * cos;
    const along = right * cos - down * sin;
    const spread = (across / fit.sigma_across) ** 2 + (along / fit.sigma_along) ** 2;
    const carrier = Math.cos(2 * Math.PI * fit.frequency * across + fit.phase);
    return fit.amplitude * Math.exp(-spread / 2) * carrier;
  });
}

/** @param {Pick<GaborFit, "kind">} fit */
export function isGabor(fit) {
  return fit.kind === "gabor";
}

/**
 * @param {Pick<GaborFit, "kind" | "sigma_across" | "sigma_along">} fit
 * @param {number} size
 */
export function isLocalised(fit, size) {
  return isGabor(fit) && Math.max(fit.sigma_across, fit.sigma_along) < LOCALISED_WIDTH * size;
}
