// The visitor's own pictures, read as gaborlab/data/pictures.py reads them. They stay in this worker.

import { channelsOf, sideOf } from "../../shared/shape.js";

/** As float32, this many fit in one storage binding of any WebGPU adapter. */
const MAX_VALUES = 32_000_000;
/** Read from a canvas at once: phones refuse a canvas the size of their own photographs. */
const BAND_PIXELS = 4_000_000;

/**
 * @param {File[]} files
 * @param {import("../maths/patches.js").PatchShape} shape
 * @param {number} shorterSide What a large picture is shrunk towards.
 */
export async function readPictures(files, shape, shorterSide) {
  const key = (/** @type {File} */ file) => file.name.normalize("NFC");
  const channels = channelsOf(shape);
  const pictures = [];
  /** @type {string[]} */
  const leftOut = [];
  let total = 0;
  for (const file of files.toSorted((a, b) => (key(a) < key(b) ? -1 : 1))) {
    const picture = await readPicture(file, channels, shorterSide).catch(() => null);
    if (!picture) {
      leftOut.push(`${file.name} is not a picture that this browser can read`);
    } else if (Math.min(picture.height, picture.width) < sideOf(shape)) {
      leftOut.push(`${file.name} is smaller than a patch`);
    } else if (picture.levels.every((level, i) => level === picture.levels[i % channels])) {
      leftOut.push(`${file.name} is all one shade`);
    } else {
      pictures.push(picture);
      total += picture.levels.length;
    }
    if (total > MAX_VALUES) {
      const limit = `${Math.floor(MAX_VALUES / channels / 1e6)} million pixels`;
      throw new RangeError(
        `The pictures pass the limit of ${limit}${channels > 1 ? " in colour" : ""} at ${file.name}. ` +
          `Choose fewer: the first ${pictures.length - 1} fit.`,
      );
    }
  }
  const pixels = new Float32Array(total);
  let start = 0;
  for (const { levels } of pictures) {
    pixels.set(levels, start);
    start += levels.length;
  }
  /** @type {import("../maths/patches.js").ImageSet} */
  const images = {
    name: "Your set of pictures",
    pixels,
    channels,
    shapes: pictures.map(({ height, width }) => [height, width]),
    border: 0,
    spectrallyWhitened: false,
  };
  const hasColour = channels > 1 && pixels.some((level, i) => level !== pixels[i - (i % channels)]);
  return { images, leftOut, hasColour };
}

/**
 * Upright, on white, and shrunk by averaging: at a camera's full size a patch sees blur.
 * @param {File} file
 * @param {number} channels
 * @param {number} shorterSide
 */
async function readPicture(file, channels, shorterSide) {
  const bitmap = await createImageBitmap(file, { colorSpaceConversion: "none" });
  const factor = Math.max(Math.floor(Math.min(bitmap.width, bitmap.height) / shorterSide), 1);
  const [height, width] = [bitmap.height, bitmap.width].map((side) => Math.floor(side / factor));
  const levels = new Float32Array(height * width * channels);
  const band = Math.min(Math.ceil(BAND_PIXELS / bitmap.width), bitmap.height);
  const canvas = new OffscreenCanvas(width * factor, band);
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
    canvas.getContext("2d", { willReadFrequently: true })
  );
  context.fillStyle = "white";
  const weight = 1 / (255 * factor ** 2);
  for (let top = 0; top < height * factor; top += band) {
    context.fillRect(0, 0, canvas.width, band);
    context.drawImage(bitmap, 0, -top);
    const rows = Math.min(band, height * factor - top);
    const { data } = context.getImageData(0, 0, canvas.width, rows);
    for (let row = 0, i = 0; row < rows; row++) {
      const start = Math.floor((top + row) / factor) * width;
      for (let column = 0; column < width; column++) {
        let red = 0;
        let green = 0;
        let blue = 0;
        for (const end = i + 4 * factor; i < end; i += 4) {
          red += data[i];
          green += data[i + 1];
          blue += data[i + 2];
        }
        const at = (start + column) * channels;
        if (channels === 1) {
          levels[at] += (weight * (299 * red + 587 * green + 114 * blue)) / 1000;
        } else {
          levels[at] += weight * red;
          levels[at + 1] += weight * green;
          levels[at + 2] += weight * blue;
        }
      }
    }
  }
  bitmap.close();
  return { height, width, levels };
}
