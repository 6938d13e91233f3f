"""What a visitor does on the live page besides running it, on small and on large inputs.

python -m benchmarks.demo_features [SITE]

The large run needs a real GPU.
"""

import argparse
from pathlib import Path

from benchmarks.browser import visiting
from benchmarks.demo_waits import PRESS_RUN, UNTIL
from benchmarks.timing import header, row

RUNS = {
    "64 units of 16 × 16": "",
    "1,024 units of 32 × 32 in colour": (
        "method=agf&units=1024&dims=256&patch_size=32&colour=true&images=samples&steps=300"
    ),
}
PICTURES = {"3 of 800 × 600": (3, 800, 600), "20 of 4,032 × 3,024": (20, 4032, 3024)}

_TIMED = f"""{UNTIL}
    const times = {{}};
    let [last, stall] = [performance.now(), 0];
    setInterval(() => {{
        stall = Math.max(stall, performance.now() - last);
        last = performance.now();
    }});
    const painted = () => new Promise((end) => requestAnimationFrame(() => setTimeout(end)));
    const time = async (name, act, isDone = () => true) => {{
        const began = performance.now();
        stall = 0;
        act();
        await painted();
        const ended = await until(isDone);
        times[name] = [ended - began, stall].map(Math.round);
    }};
"""
AFTER_A_RUN = f"""async () => {{ {_TIMED}
    const $ = (selector) => document.querySelector(selector);
    const [sheet, count] = [$("#sheet canvas").getContext("2d"), $("#sheet div").children.length];
    const put = sheet.putImageData.bind(sheet);
    let [paints, saved, before] = [0, 0, 0];
    sheet.putImageData = (...given) => put(...given) ?? paints++;
    HTMLAnchorElement.prototype.click = () => saved++;
    const repaint = (name, act) => time(name, () => act((before = paints)), () => paints > before);
    const goTo = (at) => {{
        $("#slider input").value = at;
        $("#slider input").dispatchEvent(new Event("input"));
    }};
    const isScored = () => hasEnded() && /R² \\d/.test(score.textContent);
    await time("the table of units", () => {{}}, () => $("#units tbody").rows.length === count);
    await until(() => skip.hidden && !$("#save-npz").disabled);
    await time("the .npz", () => $("#save-npz").click(), () => saved === 1);
    await time("the .png", () => $("#save-png").click(), () => saved === 2);
    const isSecond = () => $("#inspector h2").textContent === "Unit 2";
    await time("a unit's numbers", () => $("#sheet div").children[1].click(), isSecond);
    await repaint("an earlier checkpoint", () => goTo(20));
    $("#knob-seed").value = 1;
    $("#knob-seed").dispatchEvent(new Event("input", {{ bubbles: true }}));
    const hasTwo = () => runs.querySelectorAll("button").length === 2;
    await time("another seed, scored", () => run.click(), () => hasTwo() && isScored());
    await repaint("the first run again", () => $("#runs button:last-child").click());
    return times;
}}"""


def own_pictures(count: int, width: int, height: int) -> str:
    return f"""async () => {{ {_TIMED}
        const canvas = new OffscreenCanvas({width}, {height});
        const pen = canvas.getContext("2d", {{ willReadFrequently: true }});
        for (let i = 1; i < 5000; i++) {{
            const side = canvas.width / i ** 0.5;
            pen.fillStyle = `hsl(${{i * 137}} 40% ${{(i * 61) % 100}}%)`;
            pen.fillRect((i * i * 31) % canvas.width, (i * i * i) % canvas.height, side, side);
        }}
        const picture = await canvas.convertToBlob({{ type: "image/jpeg" }});
        const chosen = new DataTransfer();
        for (let i = 0; i < {count}; i++) chosen.items.add(new File([picture], `${{i}}.jpg`));
        await until(() => !run.disabled);
        await painted();
        pictures.files = chosen.files;
        const choose = () => pictures.dispatchEvent(new Event("change"));
        await time("reading", choose, () => images.value.startsWith("own"));
        await time("the default run", () => run.click(), hasEnded);
        return times;
    }}"""


def main(folder: Path) -> None:
    visits = {name: [link, PRESS_RUN, AFTER_A_RUN] for name, link in RUNS.items()}
    visits |= {f"pictures, {name}": ["", own_pictures(*sizes)] for name, sizes in PICTURES.items()}
    header("input", "wait for", "ms", "longest stall of the page")
    with visiting(folder, webgpu=True) as (browser, url):
        for name, (link, *scripts) in visits.items():
            with browser.new_page() as page:
                page.goto(f"{url}02-live/#{link}")
                for what, times in [page.evaluate(script) for script in scripts][-1].items():
                    row(name, what, *times)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", nargs="?", type=Path, default=Path("_site"))
    main(parser.parse_args().site)
