// The front page: plays one run, once.
import { element, find } from "../shared/dom.js";
import { unpackTiles } from "../shared/keyframes.js";
import { TimeSlider } from "../shared/slider.js";
import { paintTiles } from "../shared/tiles.js";

const MOST_COLUMNS = 10;

const hero = document.getElementById("hero");
if (hero) {
  play(hero).catch((error) => {
    const message = `The run could not be loaded. Reload the page to try again. (${error.message})`;
    find(hero, "canvas").replaceWith(
      element("p", { class: "notice error", role: "alert" }, message),
    );
  });
}

/** @param {HTMLElement} figure */
async function play(figure) {
  const run = JSON.parse(figure.dataset.run ?? "");
  const tiles = await unpackTiles(await fetch(run.tiles));
  const columns = Math.min(MOST_COLUMNS, Math.floor(Math.sqrt(tiles.units)));
  // The first unit to settle is often the patch's mean brightness, which is dull to watch.
  const first = tiles.units > columns ** 2 ? 1 : 0;
  const canvas = find(figure, "canvas", HTMLCanvasElement);

  /** @param {number} checkpoint */
  const draw = (checkpoint) => {
    const all = tiles.at("basis", checkpoint + tiles.checkpoints - run.steps.length);
    const some = all.subarray(first * tiles.length, (first + columns ** 2) * tiles.length);
    paintTiles(canvas, some, run.shape, columns);
  };

  const slider = new TimeSlider(find(figure, "div"), draw);
  slider.setSteps(run.steps, run.timeLabel);
  draw(slider.checkpoint);
  if (run.steps.length > 1 && matchMedia("(prefers-reduced-motion: no-preference)").matches) {
    slider.play();
  }
}
