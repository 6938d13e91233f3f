"""A site of someone's own runs, whatever they are like."""

import json
import shlex
import shutil
from urllib.parse import urlencode

import numpy as np
import pytest

from gaborlab.common.refusal import Refusal
from gaborlab.data import sources
from gaborlab.data.sources import MissingData
from gaborlab.methods import METHODS, configure
from gaborlab.store import PUBLISHED, load_run, read_record, reduce
from gaborlab.training.job import Job, run_alone
from site_builder.build import build_site
from site_builder.results.method_groups import TABS
from site_builder.results.run_files import numbers


def copy_with_knobs(run, folder, change, **fields):
    """A copy of a run, as a release with other knobs would have recorded it."""
    file = shutil.copytree(run, folder / run.name) / "run.json"
    record = json.loads(file.read_bytes())
    file.write_text(json.dumps(record | {"knobs": change(record["knobs"])} | fields))


def test_only_the_methods_that_were_run_have_tabs(own_site, visit):
    results = visit(own_site)
    tabs = results.page.get_by_role("tab")
    names = [tab.get_attribute("aria-controls") for tab in tabs.all()]
    assert [name for name in names if name in TABS.values()] == ["01c", "01f", "01g", "01h", "01j"]
    for tab in tabs.all():
        tab.click()
        assert results.ready().panel.get_attribute("data-state") != "failed"


def test_names_stay_text(own, own_site, visit):
    results = visit(own_site, "#01j?" + urlencode({"run": own.hostile}))
    assert results.name() == own.hostile
    assert shlex.split(results.part("command").inner_text())[-1] == own.hostile
    assert results.panel.locator("[data-knob=contrast]").inner_text() == "[u<1]*[u>-1]"
    results.assert_draws(reduce(load_run(own.runs / own.hostile), "compact").basis)
    results.part("histogram").locator("svg").wait_for()
    results.page.reload()
    assert results.ready().name() == own.hostile
    assert f"trained on {own.photographs.name}:" in results.go("#01a").panel.inner_text()
    assert results.page.locator("img[src=x]").count() == 0


@pytest.mark.parametrize("private", [b"private-folder", b"private-notes"])
def test_the_path_to_the_images_and_the_files_beside_them_are_not_published(private, own, own_site):
    assert private in bytes(next(own.photographs.glob("*.txt")))
    files = [path for path in own_site.rglob("*") if path.is_file()]
    assert not [path for path in files if private in path.read_bytes()]


def test_a_run_older_than_some_knobs_is_shown_with_their_defaults(own_site, tmp_path):
    def without_defaults(knobs):
        return {name: value for name, value in knobs.items() if value != defaults[name]}

    pages = []
    names = ["im_M128_lr0.01", "agfrec_M64_relu_a2.0", "gpp_M192_logcosh_lr0.3"]
    for age, change in [("new", dict), ("old", without_defaults)]:
        for name in names:
            defaults = vars(METHODS[read_record(PUBLISHED / name).method]())
            copy_with_knobs(PUBLISHED / name, tmp_path / age, change)
        out = tmp_path / f"{age}-site"
        build_site(tmp_path / age, out, pages=["results"], assets=own_site.parent / "assets")
        pages.append((out / "01-sparse-coding/index.html").read_text())
    # The page names its data files by their content, so those are the same too.
    assert pages[0] == pages[1]


def test_a_run_with_a_knob_of_a_later_release_is_refused(own, own_site, tmp_path):
    copy_with_knobs(own.runs / "single", tmp_path, lambda knobs: knobs | {"momentum": 0.9})
    with pytest.raises(Refusal, match="single has a knob 'momentum'"):
        build_site(
            tmp_path, tmp_path / "site", pages=["results"], assets=own_site.parent / "assets"
        )


def test_a_data_set_that_no_page_shows_is_not_fetched(own, published_site, tmp_path, monkeypatch):
    monkeypatch.setitem(sources.DATA_SETS, "olshausen", lambda _: pytest.fail("It was loaded."))
    site = build_site(own.runs / "sound", tmp_path, assets=published_site.parent / "assets")
    assert "published runs" not in (site / "02-live/index.html").read_text()


def test_a_diverged_run_says_where_and_is_not_shown_first(own, own_site, visit):
    results = visit(own_site, "#01f")
    assert results.name() == "sound"
    assert "diverged" not in results.part("warning").inner_text()
    step = load_run(own.runs / "a-diverged").record.diverged_at
    assert (
        f"diverged at step {step}."
        in results.go("#01f?run=a-diverged").part("warning").inner_text()
    )


def test_numbers_keep_four_digits_at_any_scale():
    values = numbers(np.array([0.123456, -1.23456e-31, 123456.7, 0, np.nan, np.inf], np.float32))
    assert values == [0.1235, pytest.approx(-1.235e-31, abs=1e-40), 123457, 0, None, None]


def test_runs_with_the_same_knobs_can_both_be_chosen(own_site, visit):
    results = visit(own_site, "#01f")
    results.part("menus").get_by_role("combobox").last.select_option("twin")
    assert results.ready().name() == "twin"


def test_runs_that_kept_less_say_why(own, own_site, visit):
    results = visit(own_site, "#01c?t=2")
    results.assert_draws(load_run(own.runs / "final").basis)
    assert results.panel.get_by_role("slider").is_disabled()
    assert "final basis" in results.part("slider").inner_text()

    assert "no tiles" in results.go("#01g").part("warning").inner_text()
    assert results.part("sheet").is_hidden()
    results.part("charts").locator("svg").first.wait_for()


def test_runs_of_different_patch_sizes_are_compared_unmatched(own, own_site, visit):
    results = visit(own_site, "#compare?a=final&b=sound")
    assert results.part("unmatched").is_visible()
    for name, canvas in zip(
        ["final", "sound"], results.part("sheet").locator("canvas").all(), strict=True
    ):
        results.assert_draws(load_run(own.runs / name).basis, canvas)


@pytest.mark.parametrize("name", ["measured", "a-diverged", "single"])
def test_one_run_is_enough(name, own, build_pages, visit, open_page, serve_folder):
    site = build_pages("results", "index", runs=own.runs / name)
    results = visit(site)
    for tab in results.page.get_by_role("tab").all():
        tab.click()
        assert results.ready().panel.get_attribute("data-state") != "failed"
    open_page(serve_folder(site)).wait_for_load_state("networkidle")


def test_images_that_have_changed_are_not_passed_off(own, tmp_path, build_pages):
    photographs = shutil.copytree(own.photographs, tmp_path / "photographs")
    method = configure("sparsenet", {"patch_size": 4, "steps": 2, "inference_steps": 2})
    run_alone(Job("run", method, str(photographs)), tmp_path / "run", "numpy")
    site = build_pages("results", runs=tmp_path / "run")
    assert len(list(site.rglob("*.jpg"))) == 2
    (photographs / "0.png").unlink()
    build_site(tmp_path / "run", site, pages=("results",), assets=site.parent / "assets")
    assert "moved or changed" in (site / "01-sparse-coding/index.html").read_text()
    assert not list(site.rglob("*.jpg"))


def test_without_the_data_set_the_samples_go_by_their_own_name(monkeypatch, build_pages, visit):
    def missing(colour):
        raise MissingData("Put IMAGES.mat in the data folder.")

    monkeypatch.setitem(sources.DATA_SETS, "olshausen", missing)
    run = load_run("ica_M192_logcosh")
    panel = visit(build_pages("results", runs=PUBLISHED / run.name), "#01a").panel
    assert panel.get_by_alt_text("of samples").count() == 8
    assert panel.get_by_alt_text("of olshausen").count() == 0
    assert f"{run.record.images['statistics']['std']:.2f}" in panel.locator(".stats").inner_text()
