// A time-lapse as a GIF, which any slide can play.
// @ts-expect-error: gifenc has no type declarations.
import { applyPalette, GIFEncoder, quantize } from "gifenc";
import { download } from "../shared/download.js";

const MOST_WIDTH = 600;
const CAPTION_HEIGHT = 28;
const FRAME_MILLISECONDS = 80;
const LAST_FRAME_MILLISECONDS = 2000;
// The eye misses no more greys than these, and more would make the file much larger.
const LEVELS = 64;
const GREYS = Array.from({ length: LEVELS }, (_, i) => Array(3).fill((255 * i) / (LEVELS - 1)));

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
  const gif = GIFEncoder();
  const greys = new Uint8Array(width * height);
  for (const [frame, caption] of captions.entries()) {
    context.fillStyle = "white";
    context.fillRect(0, 0, width, height);
    context.drawImage(sheetAt(frame), 0, 0, width, sheetHeight);
    context.fillStyle = "black";
    context.fillText(caption, 4, height - 8);
    const { data } = context.getImageData(0, 0, width, height);
    const delay = frame < captions.length - 1 ? FRAME_MILLISECONDS : LAST_FRAME_MILLISECONDS;
    if (inColour) {
      const palette = quantize(data, 256);
      gif.writeFrame(applyPalette(data, palette), width, height, { palette, delay });
    } else {
      for (let i = 0; i < greys.length; i++) greys[i] = (data[4 * i + 1] * LEVELS) >> 8;
      gif.writeFrame(greys, width, height, { palette: frame ? undefined : GREYS, delay });
    }
    // The page stays alive between frames.
    await new Promise((resolve) => setTimeout(resolve));
  }
  gif.finish();
  download(name, new Blob([gif.bytes()], { type: "image/gif" }));
}
