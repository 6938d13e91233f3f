"""The live demo as a visitor meets it, in Chromium, with and without WebGPU.

python -m benchmarks.demo [SITE] [--whole]

With --whole, the default run is taken to its end, which takes minutes on a software adapter.
"""

import argparse
import statistics
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, Page

from benchmarks.browser import visiting
from benchmarks.timing import header

_FIRST_VISITS = 3
_WATCHED_SECONDS = 4
_WHOLE_RUN_MILLISECONDS = 3_600_000

_PRESS_RUN_AND_WATCH = """async () => {
    const until = (test) => new Promise((resolve) => {
        const poll = () => (test() ? resolve() : setTimeout(poll, 5));
        poll();
    });
    await until(() => !run.disabled);
    run.click();
    await until(() => document.querySelector("#sheet .active, [data-state=finished]"));
    return performance.now() / 1000;
}"""
_LONGEST_FRAME = """async (seconds) => {
    const times = [await new Promise(requestAnimationFrame)];
    while (times.at(-1) - times[0] < 1000 * seconds) {
        times.push(await new Promise(requestAnimationFrame));
    }
    return Math.max(...times.slice(1).map((time, i) => time - times[i]));
}"""
_EDIT = """async (text) => {
    const start = performance.now();
    const checked = new Promise((resolve) => {
        const watch = () => editor.dataset.state !== "checking" && resolve();
        new MutationObserver(watch).observe(editor, { attributes: true });
    });
    objective.value = text;
    objective.dispatchEvent(new Event("input"));
    await checked;
    return performance.now() - start;
}"""
_TYPED = "-sqrt(1 + 2*u^2) + 0.1*tanh(u)^2"


def first_visit(browser: Browser, address: str) -> tuple[Page, float]:
    """A page with an empty cache, and the seconds until its first unit was drawn climbing."""
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    page.goto(address, wait_until="domcontentloaded")
    return page, page.evaluate(_PRESS_RUN_AND_WATCH)


def responsiveness(browser: Browser, address: str) -> str:
    waits = []
    for _ in range(_FIRST_VISITS - 1):
        page, wait = first_visit(browser, address)
        waits.append(wait)
        page.close()
    page, wait = first_visit(browser, address)
    frame = page.evaluate(_LONGEST_FRAME, _WATCHED_SECONDS)
    pace = page.inner_text("#figures").rpartition("· ")[2].split()[0]
    page.evaluate("document.querySelector('#stop').click()")
    compiler_start = page.evaluate(_EDIT, "u^6") / 1000
    edits = [page.evaluate(_EDIT, _TYPED[:typed]) for typed in range(1, len(_TYPED) + 1)]
    size = " × ".join(page.input_value(f"#knob-{name}") for name in ("patches", "dims"))
    row = (
        f"| {page.inner_text('#adapter')} | {size} | {statistics.median([*waits, wait]):.2f} "
        f"| {pace} | {frame:.0f} | {compiler_start:.1f} "
        f"| {statistics.median(edits):.0f}, {max(edits):.0f} |"
    )
    page.close()
    return row


def whole_run(browser: Browser, address: str) -> str:
    began = time.perf_counter()
    page, _ = first_visit(browser, address)
    page.wait_for_selector("#demo[data-state=finished]", timeout=_WHOLE_RUN_MILLISECONDS)
    seconds = time.perf_counter() - began
    with page.expect_download() as download:
        page.click("#save-npz")
    with np.load(download.value.path()) as run:
        return (
            f"| {page.input_value('#images')} | {seconds:.0f} | {run['steps'][-1]:,} "
            f"| {np.median(run['iterations']):.0f} | {run['expected_contrast'].mean():.3f} "
            f"| {np.median(run['kurtosis']):.2f} | {np.median(run['r2']):.3f} |"
        )


def main(folder: Path, whole: bool) -> None:
    if whole:
        header("images", "seconds", "steps", "median steps", "mean E[G]", "median kurtosis", "R²")
    else:
        header(
            *("engine", "N × M", "first unit climbing, s (goal 3)", "steps a second"),
            *("longest frame, ms", "compiler's start, s", "edit, ms: median, slowest (goal 50)"),
        )
    for webgpu in (True,) if whole else (True, False):
        with visiting(folder, webgpu) as (browser, url):
            print((whole_run if whole else responsiveness)(browser, f"{url}02-live/"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", nargs="?", type=Path, default=Path("_site"))
    parser.add_argument("--whole", action="store_true")
    options = parser.parse_args()
    main(options.site, options.whole)
