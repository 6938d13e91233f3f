// Hands the visitor a picture or NumPy arrays as a file.
import { strToU8, zipSync } from "fflate";
import { element } from "./dom.js";

const PNG_SCALE = 4;
const DTYPES = { Float32Array: "<f4", Float64Array: "<f8", Int32Array: "<i4", Uint8Array: "|u1" };

/** @typedef {{data: Float32Array | Float64Array | Int32Array | Uint8Array, shape: number[]}} Tensor */

/**
 * @param {string} name
 * @param {Blob} blob
 */
export function download(name, blob) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  // Safari reads the address some time after the click.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {string} words */
export const fileName = (words) =>
  words
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, "-")
    .replace(/^-|-$/g, "");

/**
 * @param {string} format
 * @param {() => void} save
 */
export function saveButton(format, save) {
  const words = { "aria-label": `Download ${format}`, "data-format": format };
  const button = element("button", { type: "button", class: "save", ...words });
  button.addEventListener("click", save);
  return button;
}

/**
 * Saves a sheet's canvas, enlarged, on white.
 * @param {string} name
 * @param {HTMLCanvasElement} canvas
 */
export async function downloadPng(name, canvas) {
  const large = new OffscreenCanvas(canvas.width * PNG_SCALE, canvas.height * PNG_SCALE);
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (large.getContext("2d"));
  context.fillStyle = "white";
  context.fillRect(0, 0, large.width, large.height);
  context.imageSmoothingEnabled = false;
  context.drawImage(canvas, 0, 0, large.width, large.height);
  download(name, await large.convertToBlob());
}

/**
 * Saves arrays for `numpy.load`.
 * @param {string} name
 * @param {Record<string, Tensor>} arrays
 */
export function downloadNpz(name, arrays) {
  const files = Object.entries(arrays).map(([key, tensor]) => [`${key}.npy`, npy(tensor)]);
  download(name, new Blob([zipSync(Object.fromEntries(files), { level: 0 })]));
}

/** @param {Tensor} tensor */
function npy({ data, shape }) {
  const dtype = DTYPES[/** @type {keyof typeof DTYPES} */ (data.constructor.name)];
  const sizes = shape.map((size) => `${size},`).join("");
  const header = `{'descr': '${dtype}', 'fortran_order': False, 'shape': (${sizes})}`;
  // Version 1.0 of the format: a magic string, the header's length, then data on a 64-byte boundary.
  const start = 128;
  const file = new Uint8Array(start + data.byteLength);
  file.set([0x93, ...strToU8("NUMPY"), 1, 0, start - 10, 0]);
  file.set(strToU8(`${header.padEnd(start - 11)}\n`), 10);
  file.set(new Uint8Array(data.buffer, data.byteOffset, data.byteLength), start);
  return file;
}
