"""A site of one's own runs says only what is true of them."""

import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import gaborlab
from gaborlab.data.sources import load_images
from gaborlab.data.spectral import whiten_spectrum
from gaborlab.methods import METHODS, configure
from gaborlab.store import PUBLISHED, list_runs, load_run
from gaborlab.training.job import Job, run_alone
from site_builder.commands.stored import measure
from tests.site.conftest import SMALL
from tests.site.test_own_runs import copy_with_knobs

pytestmark = pytest.mark.filterwarnings("ignore:.*not converged")


def test_a_site_of_one_run_names_no_other(own, build_pages, visit, open_page, serve_folder):
    site = build_pages("results", "live", "slow", "index", runs=own.runs / "measured")
    pages = {path.parent.name: path.read_text() for path in site.rglob("index.html")}
    assert len(pages) == 4
    everything = "".join([*pages.values(), *map(Path.read_text, site.glob("01-*/data/*.json"))])
    assert not [record.name for record in list_runs() if record.name in everything]
    assert "the same images" not in pages["03-slow-features"]
    assert not re.search("Rotated|Unwhitened|controls</h4>", pages["01-sparse-coding"])

    card = open_page(serve_folder(site)).locator(".cards li").first.inner_text()
    assert METHODS["agf"].title in card
    others = [kind.title for name, kind in METHODS.items() if name != "agf"]
    overview = visit(site).panel.inner_text()
    assert not [title for title in others if title in card or title in overview]


def test_the_overview_tells_images_apart_and_marks_a_diverged_run(
    own, tmp_path, build_pages, visit
):
    for index, (method, knobs) in enumerate([("fastica", {}), ("infomax", {"rate": 1e9})]):
        photos = tmp_path / str(index) / "photos"
        photos.mkdir(parents=True)
        shutil.copy(own.photographs / f"{index}.png", photos)
        job = Job(method, configure(method, SMALL | knobs), str(photos))
        run_alone(job, tmp_path / "runs" / method, "numpy")
    results = visit(build_pages("results", runs=tmp_path / "runs"))
    assert "not all trained on the same images" in results.panel.inner_text()
    sound, diverged = results.panel.locator(".scores tbody tr").all_inner_texts()
    assert ("Diverged" in sound, "Diverged" in diverged) == (False, True)
    labels = {re.search(r"photos \(\w+\)", row)[0] for row in (sound, diverged)}
    assert len(labels) == 2
    assert labels < set(results.go("#01a").panel.locator("h3").all_inner_texts())


def test_the_front_page_plays_the_best_run(tmp_path, build_pages):
    for name in ("ica_M64_kurtosis", "ica_M192_gauss"):
        shutil.copytree(PUBLISHED / name, tmp_path / name)
    (tmp_path / "ica_M64_kurtosis").rename(tmp_path / "first-and-worse")
    assert "run=ica_M192_gauss" in (build_pages("index", runs=tmp_path) / "index.html").read_text()


def test_the_data_tab_gives_the_kurtosis_of_what_was_trained_on(own, own_site, visit):
    images = load_images(own.photographs)
    filtered = whiten_spectrum(images).statistics["kurtosis"]
    assert filtered > images.statistics["kurtosis"] + 1
    text = visit(own_site, "#01a").panel.inner_text()
    printed = re.search(r"single pixel has an excess kurtosis of (\d+\.\d)", text)[1]
    assert float(printed) == pytest.approx(filtered, abs=0.06)


def test_a_method_that_gaborlab_lacks_has_a_tab(own, tmp_path, build_pages, visit):
    method = 'top-k <b>"rule"?'
    copy_with_knobs(own.runs / "sound", tmp_path, lambda _: {"k": 3}, method=method)
    copy_with_knobs(own.runs / "twin", tmp_path, lambda _: {"k": 5, "tied": True}, method=method)
    results = visit(build_pages("results", "index", runs=tmp_path))
    results.page.get_by_role("tab", name=method).click()
    results.ready().part("menus").get_by_role("combobox").select_option(index=1)
    results.page.reload()
    name = results.ready().name()
    results.assert_draws(load_run(tmp_path / name).basis)
    assert results.panel.locator("[data-knob=k]").inner_text() == {"sound": "3", "twin": "5"}[name]
    assert "gaborlab run" not in results.panel.inner_text()


@pytest.fixture(scope="module")
def rows_site(tmp_path_factory, build_pages):
    """Of runs that saw no pictures: on signals, on rows of patches, and a bank of filters."""
    folder = tmp_path_factory.mktemp("rows")
    signals = np.random.default_rng(0).laplace(size=(500, 3)) @ np.tri(3)
    gaborlab.train("fastica", signals, steps=20).save(folder / "signals")
    patches = gaborlab.sample_patches(load_images("samples"), 600, 6)
    gaborlab.train("infomax", patches, dims=9, steps=20).save(folder / "patches")
    np.save(folder / "bank.npy", load_run("ica_M64_logcosh").basis[:9])
    arguments = [str(folder / "bank.npy"), "--out", str(folder / "bank")]
    assert CliRunner().invoke(measure, arguments).exit_code == 0
    return folder, build_pages("results", "index", runs=folder)


def test_runs_on_rows_and_measured_filters_show_what_they_have(rows_site, visit):
    folder, site = rows_site
    results = visit(site, "#01c")
    assert "not square patches" in results.part("warning").inner_text()
    results.part("charts").locator("svg").first.wait_for()
    assert results.numbers("scores") == {"distinct": "3"}
    assert results.part("again").is_hidden()
    for address, name in [("#01f", "patches"), ("#method-measured", "bank")]:
        results.go(address).assert_draws(load_run(folder / name).basis, tolerance=10)
        assert results.part("live").is_hidden()
    assert results.settled().part("kind").inner_text().endswith("Gabor")
    assert results.part("line").inner_text() == "9 units in 256 dimensions, from bank.npy."
    text = results.go("#01a").panel.inner_text()
    assert "500 rows of 3 numbers" in text
    assert "moved or changed" not in text


def test_signals_alone_make_a_site(rows_site, build_pages, visit):
    results = visit(build_pages("results", "index", runs=rows_site[0] / "signals"))
    for tab in results.page.get_by_role("tab").all():
        tab.click()
        assert results.ready().panel.get_attribute("data-state") != "failed"
        assert not re.search(r"\b(NaN|undefined|None)\b", results.panel.inner_text())
