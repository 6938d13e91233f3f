"""The slider, the chosen unit, the address, the downloads and the comparison."""

import shlex
from urllib.parse import parse_qs

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from gaborlab.store import load_run
from site_builder.formats import fixed, percent


def values(results, part):
    labels, numbers = (results.part(part).locator(tag).all_inner_texts() for tag in ("dt", "dd"))
    return list(zip(labels, numbers, strict=True))


def test_slider_and_views_draw_the_stored_checkpoints(published_site, visit):
    results = visit(published_site, "#01f")
    run = load_run(results.name())
    for checkpoint in (0, 60):
        results.panel.get_by_role("slider").fill(str(checkpoint))
        results.assert_draws(run.basis_at(checkpoint))
    assert results.part("slider").inner_text().startswith(f"{run.steps[60]:,} of")
    results.panel.get_by_label("Filters").check()
    results.assert_draws(run.filters_at(60))
    assert results.panel.get_by_label("Outputs").is_hidden()

    run = load_run(results.go("#01i?t=70").name())
    assert not run.basis_at(69)[-1].any(), "this checkpoint should have units not yet begun"
    results.assert_draws(run.basis_at(69))
    results.panel.get_by_label("Outputs").check()
    results.assert_draws(run.outputs)
    assert results.panel.get_by_role("slider").is_disabled()


def test_play_runs_to_the_end_and_stops(published_site, visit):
    results = visit(published_site, "#01c?t=96")
    results.panel.get_by_role("button", name="Play").click()
    expect(results.panel.get_by_role("slider")).to_have_value("99", timeout=60_000)
    expect(results.panel.get_by_role("button", name="Play")).to_be_visible()
    results.assert_draws(load_run(results.name()).basis)


def test_a_clicked_tile_shows_its_fit_and_its_projection(published_site, visit):
    results = visit(published_site, "#01j")
    run, unit = load_run(results.name()), 20
    results.part("sheet").get_by_role("option").nth(unit).click()
    enlarged, fit = results.settled().part("portraits").locator("canvas").all()
    results.assert_draws(run.basis[[unit]], enlarged)
    results.assert_draws(run.gabors.render()[[unit]], fit, tolerance=2)
    shown = results.settled().numbers("parameters") | results.numbers("unit-measures")
    assert float(shown["R²"]) == pytest.approx(run.r2[unit], abs=0.006)
    assert float(shown["excess kurtosis"]) == pytest.approx(run.per_unit["kurtosis"][unit], 0.01)

    results.part("histogram").locator("svg").wait_for()
    own, gaussian, tail, gaussian_tail = (text for _, text in values(results, "projection-stats"))
    assert float(own.replace("−", "-")) == pytest.approx(
        run.per_unit["expected_contrast"][unit], abs=6e-4
    )
    assert float(tail[:-1]) == pytest.approx(100 * run.per_unit["tail_mass"][unit], abs=0.006)
    assert (gaussian, gaussian_tail) == (fixed(-0.3746, 3), percent(0.0027, 2))
    heights = "(svg) => [...svg.querySelectorAll('rect')].map((bar) => bar.height.baseVal.value)"
    counts = run.histograms[unit][run.histograms[unit] > 0]
    bars = np.array(results.part("histogram").evaluate(heights))
    np.testing.assert_allclose(bars / bars.max(), counts / counts.max(), atol=1e-3)
    results.panel.get_by_label("log y").check()
    bars = np.array(results.part("histogram").evaluate(heights))
    assert np.corrcoef(bars, np.log(counts))[0, 1] > 0.9999

    results.part("history").get_by_role("button").first.click()
    begun = next(time for time in range(len(run.steps)) if run.basis_at(time)[unit].any())
    results.assert_draws(run.basis_at(begun))


def test_the_address_holds_the_state_and_back_undoes_each_step(published_site, visit):
    results = visit(published_site, "#01c")
    page, slider = results.page, results.panel.get_by_role("slider")
    results.panel.get_by_label("components M").select_option("64")
    results.ready().part("sheet").get_by_role("option").nth(6).click()
    for checkpoint in ("10", "20", "30"):
        slider.fill(checkpoint)
    page.wait_for_url("**/#01c?v=1&run=ica_M64_logcosh&t=31&unit=7")
    run = load_run("ica_M64_logcosh")

    page.reload()
    results.ready().assert_draws(run.basis_at(30))
    assert results.part("unit-title").inner_text().startswith("Unit 7")
    page.get_by_role("tab", name="Data").click()
    page.go_back()
    results.ready().assert_draws(run.basis_at(30))
    page.go_back()
    results.ready().assert_draws(run.basis)
    page.go_back()
    page.go_back()
    assert results.ready().name() == "ica_M192_logcosh"


def test_a_damaged_address_shows_the_nearest_thing(published_site, visit):
    results = visit(published_site, "#01c?t=1e9&unit=-3&view=%E0%A4%A")
    results.assert_draws(load_run(results.name()).basis)
    assert "“<b>gone”" in results.go("#01c?run=<b>gone").part("failure").inner_text()
    assert results.part("sheet").is_hidden()
    assert results.go('#"]no-such-tab').panel.get_attribute("id") == "overview"


def test_the_keyboard_reaches_tabs_tiles_and_time(published_site, visit):
    results = visit(published_site, "#01b")
    page, press = results.page, results.page.keyboard.press
    page.get_by_role("tab", selected=True).focus()
    press("ArrowRight")
    assert results.ready().name() == "ica_M192_logcosh"

    def tab_to(locator):
        for _ in range(12):
            press("Tab")
            if locator.evaluate("(element) => element === document.activeElement"):
                return
        pytest.fail("It cannot be reached with Tab.")

    tab_to(results.panel.get_by_role("slider"))
    press("Home")
    results.assert_draws(load_run("ica_M192_logcosh").basis_at(0))
    tab_to(results.panel.get_by_role("listbox"))
    for key in ("Home", "ArrowDown", "ArrowRight"):
        press(key)
    assert results.part("unit-title").inner_text().startswith("Unit 16 ")


def test_a_run_offers_its_picture_arrays_command_and_live_link(published_site, visit):
    results = visit(published_site, "#01c?run=ica_M64_gauss&t=3")
    run = load_run("ica_M64_gauss")
    with results.page.expect_download() as saved:
        results.part("npz").click()
    assert saved.value.suggested_filename == "ica_M64_gauss.npz"
    with np.load(saved.value.path()) as arrays:
        lengths = np.linalg.norm(run.basis, axis=(1, 2), keepdims=True)
        np.testing.assert_allclose(arrays["basis"], run.basis / lengths, atol=1e-5)
        np.testing.assert_allclose(arrays["r2"], run.r2, atol=1e-3)
        assert arrays["steps"].tolist() == run.steps.tolist()
    with results.page.expect_download() as saved:
        results.part("png").click()
    picture = np.asarray(Image.open(saved.value.path()).convert("L"))
    np.testing.assert_array_equal(picture[:64:4, :64:4], results.tiles(1, 16)[0])

    words = shlex.split(results.part("command").inner_text())
    assert {"fastica", "olshausen", "dims=64", "contrast=exp(-u^2/2)"} <= set(words)
    address, _, query = results.part("live").get_attribute("href").partition("#")
    assert address == "../02-live/"
    assert parse_qs(query).items() >= {"method": ["fastica"], "dims": ["64"]}.items()


def test_compared_units_sit_beside_their_matches(published_site, visit):
    names = ["ica_M64_logcosh", "ica_M64_gauss"]
    results = visit(published_site, f"#compare?a={names[0]}&b={names[1]}")
    canvases = results.part("sheet").locator("canvas").all()

    def directions(tiles):
        rows = tiles.reshape(64, -1)
        return rows / np.linalg.norm(rows, axis=1, keepdims=True)

    def drawn():
        return [directions(results.tiles(64, 16, canvas) - 127.5) for canvas in canvases]

    runs = [load_run(name) for name in names]
    first, second = (directions(run.basis) for run in runs)
    left, right = drawn()
    units = [np.abs(a @ b.T).argmax(axis=1) for a, b in ((left, first), (right, second))]
    assert [sorted(order) for order in units] == [list(range(64))] * 2
    cosines = (left * right).sum(axis=1)
    assert cosines[0] == pytest.approx(np.abs(first @ second.T).max(), abs=1e-3)
    assert (np.diff(cosines) < 1e-3).all()
    assert cosines.min() > -1e-3

    results.panel.get_by_role("slider").fill("5")
    for run, order, tiles in zip(runs, units, drawn(), strict=True):
        assert np.abs((directions(run.basis_at(5))[order] * tiles).sum(axis=1)).min() > 0.999

    veiled = results.part("sheet").last.locator(".veiled").count()
    assert 0 < veiled == (cosines < 0.9).sum()
