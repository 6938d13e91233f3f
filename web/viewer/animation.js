// A time-lapse as a GIF, which any slide can play.
// @ts-expect-error: gifenc has no type declarations.
import { applyPalette, GIFEncoder, quantize } from "gifenc";
import { download } from "../shared/download.js";

const MOST_WIDTH = 600;
const CAPTION_HEIGHT = 28;
const FRAME_MILLISECONDS = 80;
const LAST_FRAME_MILLISECONDS = 2000;
const LEAVE_IN_PLACE = 1;
// The eye misses no more greys than these, and more would make the file much larger.
const LEVELS = 64;
const GREYS = Array.from({ length: LEVELS }, (_, i) => Array(3).fill((255 * i) / (LEVELS - 1)));
const FRAMES_FOR_PALETTE = 5;

/**
 * @param {string} name
 * @param {string[]} captions one for each frame
 * @param {boolean} inColour
 * @param {(frame: number) => HTMLCanvasElement} sheetAt
 */
export async function downloadGif(name, captions, inColour, sheetAt) {
  const first = sheetAt(0);
  const scale = Math.max(1, Math.floor(MOST_WIDTH / first.width));
  const [width, sheetHeight] = [first.width * scale, first.height * scale];
  const height = sheetHeight + CAPTION_HEIGHT;
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
    new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true })
  );
  context.imageSmoothingEnabled = false;
  context.font = "16px sans-serif";

  /** @param {number} frame */
  const pixelsAt = (frame) => {
    context.fillStyle = "white";
    context.fillRect(0, 0, width, height);
    context.drawImage(sheetAt(frame), 0, 0, width, sheetHeight);
    context.fillStyle = "black";
    context.fillText(captions[frame], 4, height - 8);
    return context.getImageData(0, 0, width, height).data;
  };
  const last = captions.length - 1;
  const colours = inColour ? paletteFor(pixelsAt, last) : GREYS;
  /** @type {Uint8Array | undefined} */
  let shown;
  const gif = GIFEncoder();
  for (let frame = 0; frame <= last; frame++) {
    const pixels = pixelsAt(frame);
    const indices = inColour ? applyPalette(pixels, colours) : greysOf(pixels);
    const changes = shown ? changed(shown, indices, colours.length) : indices;
    shown = indices;
    gif.writeFrame(changes, width, height, {
      palette: frame ? undefined : [...colours, [0, 0, 0]],
      delay: frame < last ? FRAME_MILLISECONDS : LAST_FRAME_MILLISECONDS,
      transparent: frame > 0,
      transparentIndex: colours.length,
      dispose: LEAVE_IN_PLACE,
    });
    // The page stays alive between frames.
    await new Promise((resolve) => setTimeout(resolve));
  }
  gif.finish();
  download(name, new Blob([gif.bytes()], { type: "image/gif" }));
}

/**
 * One for the whole film, with a place left for "as it was".
 * @param {(frame: number) => Uint8ClampedArray} pixelsAt
 * @param {number} last
 * @returns {number[][]}
 */
function paletteFor(pixelsAt, last) {
  const frames = Array.from({ length: FRAMES_FOR_PALETTE }, (_, i) =>
    pixelsAt(Math.round((last * i) / (FRAMES_FOR_PALETTE - 1))),
  );
  const all = new Uint8Array(frames.length * frames[0].length);
  for (const [i, pixels] of frames.entries()) all.set(pixels, i * pixels.length);
  return quantize(all, 255);
}

/** @param {Uint8ClampedArray} pixels */
function greysOf(pixels) {
  const greys = new Uint8Array(pixels.length / 4);
  for (let i = 0; i < greys.length; i++) greys[i] = (pixels[4 * i + 1] * (LEVELS - 1)) / 255 + 0.5;
  return greys;
}

/**
 * A pixel that stays as it was becomes `clear`, which takes almost no room.
 * @type {(before: Uint8Array, after: Uint8Array, clear: number) => Uint8Array}
 */
function changed(before, after, clear) {
  const changes = after.slice();
  for (let i = 0; i < after.length; i++) if (after[i] === before[i]) changes[i] = clear;
  return changes;
}
