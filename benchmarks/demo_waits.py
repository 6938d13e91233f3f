"""The waits on the live page: from the press of Run to the result, and from a slider to the sheet.

python -m benchmarks.demo_waits [SITE] [--visits N]

The goals are for a real GPU. Each figure is a median and a range over first visits, with Run
pressed the moment it is enabled. A slider's wait lasts until a changed sheet has been painted.
"""

import argparse
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.browser import visiting
from benchmarks.timing import header, row

# What follows the # of a link, and the goal in seconds.
RUNS = {
    "the default": ("", 0.3),
    "a new seed": ("seed=1", 0.5),
    "FastICA at 500,000 × 255": ("method=fastica&patches=500000&dims=255", 5),
    "a typed objective": ("contrast=-sqrt(1%2B2*u^2)", 1.5),
    "sparse coding, 100 steps": ("method=sparsenet&steps=100", ""),
    "32 × 32 colour patches, M = 144": ("images=samples&patch_size=32&colour=true&dims=144", ""),
}
DRAGS = {
    "gradient pursuit": "contrast=abs(u)^a where a=2.5",
    "independent neurons": "method=agf&contrast=abs(u)^a where a=2.5",
}

UNTIL = """
    const until = async (test) => {
        while (!test()) await new Promise((resolve) => setTimeout(resolve, 2));
        return performance.now();
    };
    const hasEnded = () => /finished|stopped|diverged|failed/.test(demo.dataset.state);
"""
PRESS_RUN = f"""async () => {{ {UNTIL}
    const pressed = await until(() => !run.disabled);
    demo.dataset.state = "pressed";
    run.click();
    const ended = await until(hasEnded);
    await until(() => /R² \\d/.test(score.textContent) || demo.dataset.state !== "finished");
    const outcome = `${{state.textContent}}, ${{score.textContent}}`;
    return [(ended - pressed) / 1000, ended / 1000, outcome];
}}"""
# Reading the canvas back would itself wait for the GPU, so this watches what is put on it.
DRAG = f"""async () => {{ {UNTIL}
    const slider = document.querySelector("#editor [type=range]");
    const sheet = document.querySelector("#sheet canvas").getContext("2d");
    const [put, afterFrame] = [sheet.putImageData.bind(sheet), new MessageChannel()];
    let [shown, answers] = [[], []];
    sheet.putImageData = (image, x, y) => {{
        put(image, x, y);
        const pixels = new Uint32Array(image.data.buffer);
        if (pixels.some((pixel, i) => pixel !== shown[i])) {{
            const due = answers.splice(0);
            afterFrame.port1.onmessage = () => due.forEach((answer) => answer(performance.now()));
            afterFrame.port2.postMessage(null);
        }}
        shown = pixels;
    }};
    const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
    /** By the clock, so that a page which is too busy to take the move in is charged for that. */
    const moveAt = async (due, stops) => {{
        await sleep(Math.ceil(due - performance.now()));
        slider.stepUp(stops);
        slider.dispatchEvent(new Event("input", {{ bubbles: true }}));
        return (await new Promise((resolve) => answers.push(resolve))) - due;
    }};
    const fromRest = [];
    for (let i = 0; i < 10; i++) {{
        await until(() => hasEnded() && skip.hidden);
        fromRest.push(await moveAt(performance.now() + (i ? 200 : 1500), 3));
    }}
    // Down with the pauses of a careful hand, and up again at a stop in every frame.
    let due = performance.now();
    const inDrag = Array.from({{ length: 72 }}, (_, i) => {{
        due += i < 36 ? [16, 33, 16, 120, 50, 16, 80][i % 7] : 16;
        return moveAt(due, i < 36 ? -1 : 1);
    }});
    return [fromRest, await Promise.all(inDrag)];
}}"""


def main(folder: Path, visits: int) -> None:
    def visit(link: str, *scripts: str, webgpu: bool = True) -> Any:
        """In a new browser, which has compiled no shader and cached no file."""
        with visiting(folder, webgpu) as (browser, url):
            page = browser.new_page()
            page.goto(f"{url}02-live/#{link}", wait_until="domcontentloaded")
            return [page.evaluate(script) for script in scripts][-1]

    header("run", "seconds from the press", "goal", "from opening the page", "outcome")
    waited, opened, outcome = visit("", PRESS_RUN, webgpu=False)
    row("the default, without WebGPU", f"{waited:.1f}", "", f"{opened:.1f}", outcome)
    for name, (link, goal) in RUNS.items():
        waits, totals, outcomes = zip(*(visit(link, PRESS_RUN) for _ in range(visits)), strict=True)
        row(name, _spread(waits, 2), goal, _spread(totals, 2), outcomes[0])
    header("slider", "ms to the sheet from rest (goal 50)", "in a drag")
    for name, link in DRAGS.items():
        drags = zip(*(visit(link, PRESS_RUN, DRAG) for _ in range(visits)), strict=True)
        row(name, *(_spread(list(chain(*waits)), 0) for waits in drags))


def _spread(values: Sequence[float], digits: int) -> str:
    return f"{median(values):.{digits}f} ({min(values):.{digits}f} to {max(values):.{digits}f})"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", nargs="?", type=Path, default=Path("_site"))
    parser.add_argument("--visits", type=int, default=5)
    arguments = parser.parse_args()
    main(arguments.site, arguments.visits)
