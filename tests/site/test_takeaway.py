"""Animations, charts and tables, as files for a lecture or a paper."""

import csv
import shutil
from xml.etree import ElementTree

import numpy as np
from PIL import Image

from gaborlab.store import load_run, reduce


def test_the_time_lapse_saves_as_a_gif_of_every_checkpoint(own, own_site, visit):
    results = visit(own_site, "#01f?run=sound")
    run = reduce(load_run(own.runs / "sound"), "compact")
    with Image.open(results.save(results.part("gif"))) as gif:
        assert gif.n_frames == len(run.steps)
        scale = gif.width // (3 * 7)
        for frame in (0, len(run.steps) // 2, len(run.steps) - 1):
            gif.seek(frame)
            second = np.asarray(gif.convert("L"))[::scale, ::scale][:6, 7:13]
            tile = run.basis_at(frame)[1]
            np.testing.assert_allclose(second, 127.5 + 127.5 * tile / np.abs(tile).max(), atol=4)


def test_every_chart_saves_as_an_svg_that_stands_alone(published_site, visit):
    results = visit(published_site, "#01j", color_scheme="dark")
    results.part("histogram").locator("svg").wait_for()
    charts = results.settled().panel.locator(".chart")
    assert charts.count() == results.panel.get_by_label("Download SVG").count() > 10
    text = results.save(results.part("histogram").get_by_label("Download SVG")).read_text()
    svg = ElementTree.fromstring(text)
    assert {"this unit", "Gaussian", "G(u)", "density"} <= set(svg.itertext())
    assert "var(" not in text
    assert "currentColor" not in text
    assert max(map(int, svg.get("fill")[4:-1].split(","))) < 100, "dark ink, for white paper"


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_small_print_gets_a_column_of_its_own(published_site, visit):
    results = visit(published_site)
    rows = read_csv(results.save(results.panel.get_by_label("Download CSV").first))
    neurons = next(row for row in rows if row["method"] == "Independent neurons")
    least, most = map(float, neurons["median R², beside it"].split(" to "))
    assert least <= float(neurons["median R²"]) <= most


def test_a_table_saves_as_csv_in_which_names_stay_text(own, tmp_path, build_pages, visit):
    names = ["=1+1", "1e5", 'é, "quoted"', "-log(cosh(u))"]
    for name in names:
        shutil.copytree(own.runs / "sound", tmp_path / name)
    results = visit(build_pages("results", runs=tmp_path), "#01f")
    assert (
        results.panel.locator("table").count()
        == results.panel.locator("table ~ .save, .scroll ~ .save").count()
    )
    rows = read_csv(results.save(results.panel.get_by_label("Download CSV").last))
    assert {row["run"] for row in rows} == {"'=1+1", "'1e5", 'é, "quoted"', "'-log(cosh(u))"}
    median = load_run(own.runs / "sound").record.metrics["median_r2"]
    assert float(rows[0]["median R²"]) == round(median, 2)
