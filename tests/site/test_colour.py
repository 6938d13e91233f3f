import io
from base64 import b64decode

import numpy as np
import pytest
from PIL import Image

import gaborlab
from gaborlab.data.data_sets import PHOTOGRAPHS
from gaborlab.methods import configure
from gaborlab.training.job import Job, run_alone

SMALL = {"patch_size": 6, "patches": 2000, "steps": 30, "colour": True}


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    for name, method, knobs in [
        ("few", "fastica", SMALL | {"dims": 9}),
        ("many", "fastica", SMALL | {"dims": 36}),
        ("grey", "fastica", SMALL | {"dims": 9, "colour": False}),
        ("sparse", "sparsenet", {"patch_size": 6, "units": 9, "steps": 5, "colour": True}),
    ]:
        job = Job(
            name, configure(method, knobs), str(PHOTOGRAPHS / "astronaut.png"), keep="compact"
        )
        run_alone(job, folder / name, "numpy")
    return folder


@pytest.fixture(scope="module")
def site(runs, build_pages):
    return build_pages("results", "index", runs=runs)


def drawn(canvas, side=6):
    """count × side × side × 3, from −1 to 1."""
    png = b64decode(canvas.evaluate("(canvas) => canvas.toDataURL()").partition(",")[2])
    pixels = np.asarray(Image.open(io.BytesIO(png)).convert("RGB")) / 127.5 - 1
    cell = side + (len(pixels) > side)
    cells = pixels.reshape(len(pixels) // cell, cell, -1, cell, 3).swapaxes(1, 2)
    return cells.reshape(-1, cell, cell, 3)[:, :side, :side]


def scaled(tiles):
    return tiles / np.abs(tiles).max(axis=(1, 2, 3), keepdims=True)


def test_the_colour_tab_sorts_by_colour_and_follows_its_slider(site, runs, visit):
    results, run = visit(site, "#colour").settled(), gaborlab.load_run(runs / "many")
    sheet = results.part("sheet")
    labels = sheet.get_by_role("option").evaluate_all("(all) => all.map((one) => one.ariaLabel)")
    order = [int(label.split()[1]) - 1 for label in labels]
    names = run.gabors.colour_name[order].tolist()
    assert names == sorted(names) != run.gabors.colour_name.tolist()
    np.testing.assert_allclose(drawn(sheet.locator("canvas")), scaled(run.basis)[order], atol=0.01)
    assert results.numbers("parameters")["colour"] in names
    fitted = drawn(results.part("fitted"))
    assert np.abs(scaled(run.gabors.render()) - fitted).max(axis=(1, 2, 3)).min() < 0.02

    results.go("#colour?t=2&sort=run").settled()
    early = run.basis_at(1)
    np.testing.assert_allclose(drawn(sheet.locator("canvas")), scaled(early), atol=0.01)
    share = gaborlab.fit_gabors(early).is_chromatic.mean()
    assert results.numbers("scores")["chromatic"] == f"{share:.0%}"

    results.part("menus").get_by_label("components M").select_option("9")
    assert results.ready().name() == "few"


def test_a_colour_run_is_saved_in_colour_from_its_methods_tab(site, runs, visit):
    results, run = visit(site, "#01c?run=few").settled(), gaborlab.load_run(runs / "few")
    arrays = np.load(results.save(results.part("npz")))
    np.testing.assert_allclose(scaled(arrays["basis"]), scaled(run.basis), atol=1e-3)
    np.testing.assert_allclose(arrays["chroma"], run.gabors.chroma, atol=1e-3)
    film = Image.open(results.save(results.part("gif")))
    film.seek(film.n_frames - 1)
    corner = np.array(film.convert("RGB").getpixel((1, 1))) / 127.5 - 1
    np.testing.assert_allclose(corner, scaled(run.basis)[0, 0, 0], atol=0.1)
    by_colour = results.part("sort").locator("[value=colour]")
    assert by_colour.is_enabled()
    results.go("#01c?run=grey&sort=colour").settled()
    assert by_colour.is_disabled()
    assert "chromatic" not in results.numbers("scores")


def test_colour_units_are_matched_only_with_colour_units(site, visit):
    results = visit(site, "#compare?a=few&b=many").settled()
    assert results.part("matches").is_visible()
    assert results.go("#compare?a=few&b=grey").settled().part("unmatched").is_visible()


def test_the_data_tab_shows_the_pictures_in_colour(site, visit):
    panel = visit(site, "#01a").panel
    assert "in 108 dimensions" in panel.inner_text()
    sources = panel.locator(".thumbnails img").evaluate_all("(all) => all.map((i) => i.src)")
    files = [site / "01-sparse-coding/data" / source.rpartition("/")[2] for source in sources]
    assert [Image.open(file).mode for file in files] == ["RGB", "L"]
