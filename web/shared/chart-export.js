// A chart as an SVG file that needs nothing from the page.
import { setAll, shape } from "./dom.js";
import { download, fileName } from "./download.js";

const KEY_HEIGHT = 18;
const MARGIN = 8;

/**
 * In the light theme's colours, on white, with its legend beneath it.
 * @param {SVGSVGElement} drawn
 * @param {import("./charts.js").Key[]} legend
 */
export function downloadSvg(drawn, legend) {
  const [width, height] = [drawn.width.baseVal.value, drawn.height.baseVal.value];
  const box = {
    x: -MARGIN,
    y: -MARGIN,
    width: width + 2 * MARGIN,
    height: height + legend.length * KEY_HEIGHT + 2 * MARGIN,
  };
  const svg = /** @type {SVGSVGElement} */ (drawn.cloneNode(true));
  svg.querySelector("style")?.remove();
  svg.prepend(shape("rect", { ...box, fill: "white" }));
  legend.forEach(({ label = "", colour = "currentColor", dashed }, row) => {
    const y = height + (row + 0.5) * KEY_HEIGHT;
    const stroke = { stroke: colour, "stroke-width": 2, "stroke-dasharray": dashed ? "5 4" : 0 };
    svg.append(
      shape("path", { d: `M44,${y}h18`, ...stroke }),
      shape("text", { x: 68, y, dy: "0.32em", "text-anchor": "start" }, label),
    );
  });
  svg.removeAttribute("style");
  withPlainColours(svg);
  const size = { width: box.width, height: box.height, viewBox: Object.values(box).join(" ") };
  setAll(svg, { ...size, "font-family": "sans-serif", "font-size": 12 });
  const file = new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
  download(`${fileName(drawn.ariaLabel ?? "chart")}.svg`, file);
}

/**
 * Drawing programs know nothing of CSS variables, so the browser works them out here.
 * @param {SVGSVGElement} svg
 */
function withPlainColours(svg) {
  svg.style.cssText = "color-scheme: light; color: var(--ink); --plot-background: white";
  document.body.append(svg);
  const colours = /** @type {const} */ (["fill", "stroke"]).flatMap((paint) =>
    [svg, ...svg.querySelectorAll(`[${paint}]`)].map(
      (node) => /** @type {const} */ ([node, paint, getComputedStyle(node)[paint]]),
    ),
  );
  svg.remove();
  svg.removeAttribute("style");
  for (const [node, paint, colour] of colours) node.setAttribute(paint, colour);
  for (const node of svg.querySelectorAll("[color]")) node.removeAttribute("color");
}
