"""Two built sites: the published one, and one of a user's own awkward runs."""

from base64 import b64decode
from typing import NamedTuple

import numpy as np
import pytest
from PIL import Image

from gaborlab.data.sources import load_images
from gaborlab.methods import configure
from gaborlab.training.job import Job, run_alone

HOSTILE = "<img src=x onerror=alert(1)> \"é\" & 'x' *a* $b$ [c](d) {{7}} #?%20+"
SMALL = {"patch_size": 6, "patches": 600, "dims": 9, "steps": 12}
READ_SHEET = """(canvas) => {
    const { width, height } = canvas;
    const rgba = canvas.getContext("2d").getImageData(0, 0, width, height).data;
    let text = "";
    for (let i = 0; i < rgba.length; i += 4) text += String.fromCharCode(rgba[i], rgba[i + 3]);
    return [width, height, btoa(text)];
}"""


class Own(NamedTuple):
    runs: object
    photographs: object
    hostile: str


@pytest.fixture(scope="session")
def own(tmp_path_factory):
    photographs = tmp_path_factory.mktemp("private-folder") / "<b>*my* $photos$"
    photographs.mkdir()
    for index, image in enumerate(load_images("samples").images[:2]):
        Image.fromarray(np.uint8(255 * image[:120, :150])).save(photographs / f"{index}.png")
    (photographs / "private-notes.txt").touch()
    folder = tmp_path_factory.mktemp("runs")
    for name, method, knobs, keep in [
        (HOSTILE, "gradient-pursuit", {"contrast": "[u<1]*[u>-1]"}, "full"),
        ("unwhitened", "gradient-pursuit", {"whiten": False}, "compact"),
        ("a-diverged", "infomax", {"rate": 1e9}, "full"),
        ("sound", "infomax", {}, "compact"),
        ("twin", "infomax", {}, "compact"),
        ("final", "fastica", {"patch_size": 5}, "final"),
        ("measured", "agf", {"units": 5}, "metrics"),
        ("single", "agf-residual", {"units": 1, "steps": 1, "interval": 1}, "full"),
    ]:
        job = Job(name, configure(method, SMALL | knobs), str(photographs), keep=keep)
        run_alone(job, folder / name, "numpy")
    return Own(folder, photographs, HOSTILE)


@pytest.fixture(scope="session")
def own_site(own, build_pages):
    return build_pages("results", "index", runs=own.runs)


@pytest.fixture(scope="session")
def published_site(build_pages):
    return build_pages("results", "live", "slow", "index")


@pytest.fixture
def visit(open_page, serve_folder):
    """visit(site, "#01c") is the results page, once that tab is ready."""

    def visit_(site, address="", **options):
        page = open_page(f"{serve_folder(site)}01-sparse-coding/{address}", **options)
        return Results(page).ready()

    return visit_


class Results:
    """The results page, as its visitor sees it."""

    def __init__(self, page):
        self.page = page
        self.panel = page.locator("[role=tabpanel]:not([hidden])")

    def ready(self):
        self.page.wait_for_function("""() => {
            const tab = document.querySelector("[role=tabpanel]:not([hidden])");
            return tab && tab.dataset.state !== "loading";
        }""")
        return self

    def settled(self):
        """Once every number has caught up with the slider."""
        self.ready().page.wait_for_function("!document.querySelector('[aria-busy=true]')")
        return self

    def numbers(self, part, which=0):
        """The labelled numbers of a part, as they are printed."""
        place = self.part(part).nth(which)
        labels, texts = (place.locator(tag).all_inner_texts() for tag in ("dt", "dd"))
        return dict(zip(labels, texts, strict=True))

    def save(self, button):
        with self.page.expect_download() as saved:
            button.click()
        return saved.value.path()

    def open_every_text(self):
        """The tabs of findings are fetched when they are first opened."""
        for tab in self.page.locator("[data-body]").all():
            self.go(f"#{tab.get_attribute('id')}")
        return self

    def go(self, address):
        self.page.evaluate("(address) => { location.hash = address; }", address)
        return self.ready()

    def part(self, name):
        return self.panel.locator(f"[data-part={name}]")

    def name(self):
        return self.part("name").first.text_content()

    def tiles(self, count, size, canvas=None):
        """The greys that are drawn, as count × size × size; NaN for a unit not yet begun."""
        canvas = canvas or self.part("sheet").locator("canvas")
        width, height, text = canvas.evaluate(READ_SHEET)
        pixels = np.frombuffer(b64decode(text), np.uint8).reshape(height, width, 2)
        greys = np.where(pixels[..., 1] == 255, pixels[..., 0], np.nan)
        cell = size if width == size else size + 1
        cells = greys.reshape(height // cell, cell, width // cell, cell).swapaxes(1, 2)
        return cells.reshape(-1, cell, cell)[:count, :size, :size]

    def assert_draws(self, stored, canvas=None, tolerance=1.0):
        """Of colour tiles, it checks the red."""
        peaks = np.abs(stored).reshape(len(stored), -1).max(axis=1)[:, None, None]
        stored = stored[..., 0] if stored.ndim == 4 else stored
        expected = 127.5 + 127.5 * stored / np.where(peaks > 0, peaks, np.nan)
        drawn = self.tiles(len(stored), stored.shape[1], canvas)
        np.testing.assert_allclose(drawn, expected, atol=tolerance)
