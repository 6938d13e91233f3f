"""The results page in Chromium: the transfer for each tab's first sheet, and the slider's speed.

python -m benchmarks.site_browser [SITE]
"""

import statistics
import sys
from pathlib import Path

from benchmarks.browser import visiting
from harness.site import first_sheet_bytes
from site_builder.results.links import run_href
from site_builder.results.method_groups import read_groups

_MOVES = """async () => {
    const slider = document.querySelector("[role=tabpanel]:not([hidden]) [type=range]");
    const times = [];
    for (let checkpoint = 0; checkpoint <= slider.max; checkpoint++) {
        await new Promise(requestAnimationFrame);
        const start = performance.now();
        slider.value = checkpoint;
        slider.dispatchEvent(new Event("input"));
        slider.getBoundingClientRect();
        times.push(performance.now() - start);
    }
    return times;
}"""


def main(folder: Path) -> None:
    groups = read_groups(None)
    featured = (record for group in groups for record in group.featured if "dims" in record.knobs)
    # A move costs a product of the units with the principal axes.
    sliding = (record for record in featured if record.keep == "compact")
    costliest = max(sliding, key=lambda run: (run.metrics["units"] or 0) * run.knobs["dims"])
    print("| run | tiles | first visit, MB (goal 1.5) | slider move, ms | slowest (goal 16) |")
    print("|---|---|---|---|---|")
    with visiting(folder) as (browser, url):
        for record in [*(group.shown for group in groups), costliest]:
            page = browser.new_page()
            size = first_sheet_bytes(page, f"{url}01-sparse-coding/{run_href(record)}")
            moves = page.evaluate(_MOVES)
            page.close()
            figures = f"{size / 1e6:.2f} | {statistics.median(moves):.1f} | {max(moves):.1f}"
            print(f"| {record.name} | {record.metrics['units']} | {figures} |")


if __name__ == "__main__":
    main(Path(sys.argv[1] if sys.argv[1:] else "_site"))
