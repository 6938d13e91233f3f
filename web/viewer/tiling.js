// How a run's Gabors cover position, orientation, frequency and shape.
import { dot, frame, gridX, gridY, line, link, text } from "@observablehq/plot";
import { chart } from "../shared/charts.js";
import { count } from "../shared/format.js";
import { isGabor } from "../shared/gabor-function.js";

/** @typedef {import("./runs.js").GaborFit & {isChosen: boolean}} Fit */

const HEIGHT = 300;
const FAINT = { strokeOpacity: 0.25 };
const USUAL_SHAPES = 1.5;
const KINDS = {
  gabor: ["Gabor", "Gabors"],
  blob: ["blob", "blobs"],
  pixel: ["single pixel", "single pixels"],
  none: ["unit that no Gabor fits", "units that no Gabor fits"],
};

const colour = (/** @type {Fit} */ fit) => (fit.isChosen ? "var(--series-2)" : "var(--series-1)");
const DOTS = {
  fill: colour,
  fillOpacity: (/** @type {Fit} */ fit) => (fit.isChosen ? 1 : 0.6),
  r: (/** @type {Fit} */ fit) => (fit.isChosen ? 5 : 2.5),
  // In the order given, so that the chosen unit is on top.
  sort: /** @type {any} */ (null),
};

/**
 * @param {import("./panel.js").Panel} panel
 * @param {import("./runs.js").Run} run
 * @param {number} chosen
 */
export function showTiling(panel, run, chosen) {
  const all = run.fits.map((fit, unit) => ({
    ...fit,
    isChosen: unit === chosen && !!run.tiles,
  }));
  const fits = all.filter(isGabor).sort((a, b) => Number(a.isChosen) - Number(b.isChosen));
  const marked = fits.some(({ isChosen }) => isChosen) ? ` Unit ${chosen + 1} is in orange.` : "";
  const kinds = Object.entries(KINDS).flatMap(([kind, [one, many]]) => {
    const { length } = all.filter((fit) => fit.kind === kind);
    return length ? `${count(length)} ${length === 1 ? one : many}` : [];
  });
  panel.part("coverage").textContent =
    "A good code has a unit for every place, angle and scale. This run ends with " +
    `${new Intl.ListFormat("en-GB").format(kinds)}.` +
    `${fits.length ? " The Gabors are plotted." : ""}${marked}`;
  for (const part of ["with-fits", "coverage"]) panel.part(part).hidden = all.length === 0;
  panel.part("tiling").hidden = fits.length === 0;
  chart(panel.part("positions"), "The positions of the Gabors", (width) =>
    positions(fits, run.shape[0], width),
  );
  chart(panel.part("frequencies"), "Their orientations and frequencies", (width) =>
    frequencies(fits, width),
  );
  chart(panel.part("shapes"), "Their shapes", (width) => shapes(fits, width));
}

/**
 * Margins that leave a square to draw in.
 * @param {number} width
 */
function square(width) {
  const side = Math.min(HEIGHT - 64, width - 58);
  return {
    height: side + 64,
    marginRight: width - side - 44,
    r: { type: /** @type {const} */ ("identity") },
  };
}

/**
 * @param {Fit} fit
 * @param {number} length
 * @returns {[right: number, up: number]}
 */
function alongStripes({ orientation }, length) {
  const angle = (orientation * Math.PI) / 180;
  return [length * Math.cos(angle), length * Math.sin(angle)];
}

/**
 * @param {Fit[]} fits
 * @param {number} size
 * @param {number} width
 */
function positions(fits, size, width) {
  const half = (/** @type {Fit} */ fit) =>
    alongStripes(fit, Math.min(fit.sigma_along, size / 2) / 3);
  const domain = [-1.5, size + 0.5];
  // The fit of a unit that is cut off by the patch's edge can be centred far outside it.
  const within = (/** @type {number} */ place) => Math.max(-1, Math.min(place, size));
  const centred = fits.map((fit) => ({ ...fit, x: within(fit.x), y: within(fit.y) }));
  return {
    ...square(width),
    x: { label: "column", domain },
    y: { label: "row", domain, reverse: true },
    marks: [
      frame(FAINT),
      link(centred, {
        x1: (fit) => fit.x - half(fit)[0],
        x2: (fit) => fit.x + half(fit)[0],
        y1: (fit) => fit.y + half(fit)[1],
        y2: (fit) => fit.y - half(fit)[1],
        stroke: colour,
        strokeOpacity: DOTS.fillOpacity,
        strokeWidth: (fit) => (fit.isChosen ? 4 : 1.5),
        strokeLinecap: "round",
        clip: true,
      }),
    ],
  };
}

/**
 * @param {Fit[]} fits
 * @param {number} width
 */
function frequencies(fits, width) {
  const rings = Math.ceil(10 * Math.max(0.1, ...fits.map((fit) => fit.peak_frequency)));
  const radii = Array.from({ length: rings }, (_, ring) => (ring + 1) / 10);
  const outer = rings / 10;
  const at = (/** @type {number} */ orientation, /** @type {number} */ radius) =>
    alongStripes(/** @type {Fit} */ ({ orientation }), radius);
  const degrees = Array.from({ length: 121 }, (_, i) => 3 * i);
  const spokes = [0, 45, 90, 135];
  // Stripes have no direction, so each unit appears twice, on opposite sides.
  const twice = fits.flatMap((fit) => [fit, { ...fit, peak_frequency: -fit.peak_frequency }]);
  return {
    ...square(width),
    x: { axis: null, domain: [-outer, outer] },
    y: { axis: null, domain: [-outer, outer] },
    marginLeft: 44,
    marks: [
      radii.map((radius) =>
        line(
          degrees.map((angle) => at(angle, radius)),
          FAINT,
        ),
      ),
      spokes.map((angle) => line([at(angle, -outer), at(angle, outer)], FAINT)),
      text(
        spokes.map((angle) => at(angle, 1.12 * outer)),
        { text: spokes.map((angle) => `${angle}°`) },
      ),
      dot(twice, {
        ...DOTS,
        x: (fit) => alongStripes(fit, fit.peak_frequency)[0],
        y: (fit) => alongStripes(fit, fit.peak_frequency)[1],
      }),
      text(
        radii.map((radius) => at(-67, radius)),
        { text: radii.map(String), stroke: "var(--paper)", fill: "currentColor" },
      ),
    ],
  };
}

/**
 * @param {Fit[]} fits
 * @param {number} width
 */
function shapes(fits, width) {
  // A few gratings have envelopes far larger than the patch, and would crowd the rest into a corner.
  const extents = fits.map((fit) => Math.max(fit.nx, fit.ny)).sort((a, b) => a - b);
  const usual = extents[Math.floor(0.9 * (extents.length - 1))] ?? 0;
  const domain = [0, Math.max(USUAL_SHAPES, Math.ceil(2 * usual) / 2)];
  return {
    ...square(width),
    x: { label: "nx = σ across × peak frequency", domain, clamp: true },
    y: { label: "ny = σ along × peak frequency", domain, clamp: true },
    marks: [
      gridX({ ticks: 4 }),
      gridY({ ticks: 4 }),
      line(
        domain.map((end) => [end, end]),
        { strokeDasharray: "3 3", strokeWidth: 1 },
      ),
      dot(fits, { ...DOTS, x: "nx", y: "ny" }),
    ],
  };
}
