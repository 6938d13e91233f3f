// Drawing that is slow and can wait, done a piece at a time so that the sheet need not.

/** @type {Map<Element, () => void>} */
const waiting = new Map();
let isBusy = false;

/**
 * @param {Element} place What is still to be drawn there is dropped.
 * @param {() => void} draw
 */
export function drawLater(place, draw) {
  waiting.set(place, draw);
  if (!isBusy) afterFrame();
}

/** Just after a frame, there is the most time before the next. */
function afterFrame() {
  isBusy = waiting.size > 0;
  if (isBusy) requestAnimationFrame(() => setTimeout(drawOne));
}

function drawOne() {
  const [[place, draw]] = waiting;
  const began = performance.now();
  waiting.delete(place);
  try {
    draw();
  } finally {
    setTimeout(afterFrame, performance.now() - began);
  }
}
