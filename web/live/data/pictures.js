// The visitor's own pictures, read as gaborlab/data/pictures.py reads them. They stay in this worker.

/** As float32, this many fit in one storage binding of any WebGPU adapter. */
const MAX_PIXELS = 32_000_000;
/** Read from a canvas at once: phones refuse a canvas the size of their own photographs. */
const BAND_PIXELS = 4_000_000;

/**
 * @param {File[]} files
 * @param {import("../maths/patches.js").PatchShape} shape
 * @param {number} shorterSide What a large picture is shrunk towards.
 * @returns {Promise<{images: import("../maths/patches.js").ImageSet, leftOut: string[]}>}
 */
export async function readPictures(files, { side, channels }, shorterSide) {
  const key = (/** @type {File} */ file) => file.name.normalize("NFC");
  const pictures = [];
  const leftOut = [];
  let total = 0;
  for (const file of files.toSorted((a, b) => (key(a) < key(b) ? -1 : 1))) {
    const picture = await readPicture(file, shorterSide).catch(() => null);
    if (!picture) {
      leftOut.push(`${file.name} is not a picture that this browser can read`);
    } else if (Math.min(picture.height, picture.width) < side) {
      leftOut.push(`${file.name} is smaller than a patch`);
    } else if (picture.grey.every((level) => level === picture.grey[0])) {
      leftOut.push(`${file.name} is all one shade`);
    } else {
      pictures.push(picture);
      total += picture.grey.length;
    }
    if (total > MAX_PIXELS) {
      throw new RangeError(
        `The pictures pass the limit of ${MAX_PIXELS / 1e6} million pixels at ${file.name}. ` +
          `Choose fewer: the first ${pictures.length - 1} fit.`,
      );
    }
  }
  const pixels = new Float32Array(total);
  let start = 0;
  for (const { grey } of pictures) {
    pixels.set(grey, start);
    start += grey.length;
  }
  /** @type {[number, number][]} */
  const shapes = pictures.map(({ height, width }) => [height, width]);
  return {
    images: {
      name: "Your set of pictures",
      pixels,
      channels,
      shapes,
      border: 0,
      spectrallyWhitened: false,
    },
    leftOut,
  };
}

/**
 * Upright and grey, on white, and shrunk by averaging: at a camera's full size a patch sees blur.
 * @param {File} file
 * @param {number} shorterSide
 */
async function readPicture(file, shorterSide) {
  const bitmap = await createImageBitmap(file, { colorSpaceConversion: "none" });
  const factor = Math.max(Math.floor(Math.min(bitmap.width, bitmap.height) / shorterSide), 1);
  const [height, width] = [bitmap.height, bitmap.width].map((side) => Math.floor(side / factor));
  const grey = new Float32Array(height * width);
  const band = Math.min(Math.ceil(BAND_PIXELS / bitmap.width), bitmap.height);
  const canvas = new OffscreenCanvas(width * factor, band);
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
    canvas.getContext("2d", { willReadFrequently: true })
  );
  context.fillStyle = "white";
  const weight = 1 / (255_000 * factor ** 2);
  for (let top = 0; top < height * factor; top += band) {
    context.fillRect(0, 0, canvas.width, band);
    context.drawImage(bitmap, 0, -top);
    const rows = Math.min(band, height * factor - top);
    const { data } = context.getImageData(0, 0, canvas.width, rows);
    for (let row = 0, i = 0; row < rows; row++) {
      const start = Math.floor((top + row) / factor) * width;
      for (let column = 0; column < width; column++) {
        let thousandths = 0;
        for (const end = i + 4 * factor; i < end; i += 4) {
          thousandths += 299 * data[i] + 587 * data[i + 1] + 114 * data[i + 2];
        }
        grey[start + column] += weight * thousandths;
      }
    }
  }
  bitmap.close();
  return { height, width, grey };
}
