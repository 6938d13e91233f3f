"""What the page says of a run is true of the frame on show, or says that it is final."""

import numpy as np
import pytest

import gaborlab
from gaborlab.store import load_run


def number(text):
    scale = 100 if text.endswith("%") else 1
    return float(text.rstrip("%°").replace("−", "-")) / scale


def assert_scores(printed, tiles):
    fits = gaborlab.fit_gabors(tiles[tiles.any(axis=(1, 2))])
    assert number(printed["median R²"]) == pytest.approx(np.median(fits.r2), abs=0.015)
    for label, kind in [("Gabors", "gabor"), ("blobs", "blob"), ("pixels", "pixel")]:
        assert number(printed[label]) == pytest.approx(np.mean(fits.kind == kind), abs=0.04)


def assert_fit(results, tile):
    fit, printed = gaborlab.fit_gabors(tile[None]), results.numbers("parameters")
    assert number(printed["R²"]) == pytest.approx(fit.r2[0], abs=0.015)
    assert number(printed["cycles a pixel"]) == pytest.approx(fit.peak_frequency[0], abs=0.015)
    assert ("not a Gabor" in results.part("kind").inner_text()) == (fit.kind[0] == "none")


def test_scores_and_the_chosen_fit_follow_the_slider_and_the_view(published_site, visit):
    run = load_run("ica_M64_logcosh")
    results = visit(published_site, f"#01c?run={run.name}&unit=7")
    slider = results.panel.get_by_role("slider")
    for checkpoint in (50, 30, 0):
        slider.fill(str(checkpoint))
    assert_scores(results.settled().numbers("scores"), run.basis_at(0))
    assert results.numbers("scores")["Gabors"] == "0%"
    assert_fit(results, run.basis_at(0)[6])

    slider.fill("99")
    assert_scores(results.settled().numbers("scores"), run.basis)
    results.panel.get_by_label("Filters").check()
    assert_scores(results.settled().numbers("scores"), run.filters)
    assert_fit(results, run.filters[6])
    assert "Filters at the end" in results.part("scores").inner_text()

    run = load_run("agfrec_M64_relu_a2.0")
    assert_fit(results.go(f"#01h?run={run.name}&view=outputs&unit=3").settled(), run.outputs[2])


def test_a_unit_that_has_not_begun_has_no_numbers(published_site, visit):
    results = visit(published_site, "#01j?v=1&t=20&unit=100").settled()
    assert results.part("kind").inner_text() == "has not begun"
    assert not results.part("unit").locator("dd:visible, svg:visible").count()
    run = load_run(results.name())
    assert_scores(results.numbers("scores"), run.basis_at(19))
    results.panel.get_by_role("slider").fill("99")
    assert "converged" in results.settled().part("unit").inner_text().split("end of the run")[1]


def test_compared_runs_are_scored_at_the_frame_on_show(published_site, visit):
    names = ["ica_M64_logcosh", "ica_M64_gauss"]
    results = visit(published_site, f"#compare?a={names[0]}&b={names[1]}&t=1&unit=2").settled()
    for side, name in enumerate(names):
        assert_scores(results.numbers("scores", side), load_run(name).basis_at(0))
    for line in results.part("pair-caption").inner_text().splitlines()[:2]:
        assert number(line.split()[-1]) < 0.7


def test_every_chart_over_time_marks_the_step(published_site, visit):
    results = visit(published_site, "#01c?run=ica_M64_logcosh")
    slider, emergence = results.panel.get_by_role("slider"), results.part("emergence")
    emergence.locator("svg").wait_for()
    assert abs(emergence.bounding_box()["y"] - slider.bounding_box()["y"]) < 100
    over_time = results.panel.locator("svg[aria-label$='against fixed-point iterations']")
    assert over_time.count() > 2
    step_at_cursor = """(svg) =>
        svg.scale("x").invert(svg.querySelector(".cursor").transform.baseVal[0].matrix.e)"""
    for checkpoint in (0, 70):
        slider.fill(str(checkpoint))
        marked = [chart.evaluate(step_at_cursor) for chart in over_time.all()]
        np.testing.assert_allclose(marked, load_run(results.name()).steps[checkpoint], rtol=1e-3)


def test_a_units_tuning_is_its_filters(published_site, visit):
    results = visit(published_site, "#01c?run=ica_M64_logcosh&unit=7")
    results.part("tuning-curve").locator("svg").wait_for()
    for checkpoint in (99, 0):
        results.panel.get_by_role("slider").fill(str(checkpoint))
        tuning = gaborlab.measure_tuning(load_run(results.name()).filters_at(checkpoint))
        printed = results.settled().numbers("tuning-stats")["circular variance"]
        assert number(printed) == pytest.approx(tuning.circular_variance[6], abs=0.01)


@pytest.mark.parametrize("sort", ["orientation", "frequency", "fit"])
def test_a_sheet_can_be_sorted(sort, published_site, visit):
    run = load_run("ica_M64_logcosh")
    results = visit(published_site, f"#01c?run={run.name}&t=60")
    results.part("sort").select_option(sort)
    options = results.part("sheet").get_by_role("option")
    labels = options.evaluate_all("(all) => all.map((option) => option.ariaLabel)")
    order = [int(label.split()[1]) - 1 for label in labels]
    results.assert_draws(run.basis_at(59)[order])
    fits = run.gabors
    keys = {"orientation": fits.orientation, "frequency": fits.peak_frequency, "fit": -fits.r2}
    last = ~fits.is_gabor & (sort != "fit")
    assert (np.diff(np.where(last, 1000, keys[sort])[order]) > -1e-3).all()
    options.nth(9).click()
    results.page.keyboard.press("ArrowRight")
    assert results.part("unit-number").inner_text() == labels[10]
