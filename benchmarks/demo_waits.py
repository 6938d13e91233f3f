"""The waits on the live page: from the press of Run to the result, and from a slider to the sheet.

python -m benchmarks.demo_waits [SITE]

The goals are for a real GPU. Without WebGPU, only the default run is timed.
"""

import argparse
from pathlib import Path

from benchmarks.browser import visiting
from benchmarks.timing import header

# What follows the # of a link, and the goal in seconds.
RUNS = {
    "the default": ("", 0.3),
    "a new seed": ("seed=1", 0.5),
    "FastICA at 500,000 × 255": ("method=fastica&patches=500000&dims=255", 5),
    "a typed objective": ("contrast=-sqrt(1%2B2*u^2)", 1.5),
}
DRAGS = {
    "gradient pursuit": "contrast=abs(u)^a where a=2.5",
    "independent neurons": "method=agf&contrast=abs(u)^a where a=2.5",
}

_UNTIL = """
    const until = async (test) => {
        while (!test()) await new Promise((resolve) => setTimeout(resolve, 2));
        return performance.now();
    };
    const hasEnded = () => /finished|stopped|diverged|failed/.test(demo.dataset.state);
"""
PRESS_RUN = f"""async () => {{ {_UNTIL}
    const pressed = await until(() => !run.disabled);
    demo.dataset.state = "pressed";
    run.click();
    const seconds = ((await until(hasEnded)) - pressed) / 1000;
    await until(() => /R² \\d/.test(score.textContent) || demo.dataset.state !== "finished");
    return [seconds, `${{state.textContent}}, ${{score.textContent}}`];
}}"""
DRAG = f"""async () => {{ {_UNTIL}
    const [slider, canvas] = ["#editor [type=range]", "#sheet canvas"].map((each) =>
        document.querySelector(each));
    const sheet = () => new Uint32Array(
        canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer);
    const move = (by) => {{
        slider.valueAsNumber += by;
        slider.dispatchEvent(new Event("input", {{ bubbles: true }}));
    }};
    const untilChanged = () => {{
        const before = sheet();
        return until(() => sheet().some((pixel, i) => pixel !== before[i]));
    }};
    const waits = [];
    for (let i = 0; i < 10; i++) {{
        await until(() => hasEnded() && skip.hidden);
        await new Promise((resolve) => setTimeout(resolve, i ? 200 : 1500));
        const moved = performance.now();
        move(i % 2 ? -0.2 : 0.2);
        waits.push((await untilChanged()) - moved);
    }}
    const gaps = [];
    const dragging = setInterval(() => move(0.01), 16);
    for (let last = performance.now(), end = last + 1500; last < end; ) {{
        const now = await untilChanged();
        gaps.push(now - last);
        last = now;
    }}
    clearInterval(dragging);
    return [waits, gaps].map((times) => times.sort((a, b) => a - b))
        .map((times) => `${{times[times.length >> 1].toFixed(0)}}, ${{times.at(-1).toFixed(0)}}`);
}}"""


def main(folder: Path) -> None:
    header("run", "seconds from the press", "goal", "outcome")
    with visiting(folder, webgpu=False) as (browser, url):
        page = browser.new_page()
        page.goto(f"{url}02-live/")
        seconds, outcome = page.evaluate(PRESS_RUN)
        print(f"| the default, without WebGPU | {seconds:.1f} | | {outcome} |")
    with visiting(folder, webgpu=True) as (browser, url):
        for name, (link, goal) in RUNS.items():
            with browser.new_page() as page:
                page.goto(f"{url}02-live/#{link}", wait_until="domcontentloaded")
                seconds, outcome = page.evaluate(PRESS_RUN)
            print(f"| {name} | {seconds:.2f} | {goal} | {outcome} |")
        header("slider", "ms from rest: median, longest (goal 50)", "ms between sheets in a drag")
        for name, link in DRAGS.items():
            with browser.new_page() as page:
                page.goto(f"{url}02-live/#{link}")
                page.evaluate(PRESS_RUN)
                print(f"| {name} | {' | '.join(page.evaluate(DRAG))} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", nargs="?", type=Path, default=Path("_site"))
    main(parser.parse_args().site)
