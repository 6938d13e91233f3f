"""Page 03 in a real browser."""

import html
import re
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from gaborlab.sfa.experiments.results import load_results
from site_builder.templating import environment

ROOT = Path(__file__).parents[2]
RESULTS = load_results()
CHARTS = {"03a": 2, "03b": 0, "03c": 3, "03d": 12, "03e": 3, "03f": 8}


@pytest.fixture(scope="module")
def folder(build_pages):
    return build_pages("slow")


@pytest.fixture
def visit(folder, serve_folder, open_page):
    def open_tab(tab, **options):
        page = open_page(f"{serve_folder(folder)}03-slow-features/#{tab}", **options)
        return page, drawn_panel(page, tab)

    return open_tab


def drawn_panel(page, tab):
    panel = page.locator(f'[id="{tab}"][aria-busy="false"]')
    panel.wait_for()
    return panel


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (360, "dark")])
def test_every_tab_is_drawn_fits_and_is_accessible(visit, width, scheme):
    page, _ = visit("03a", viewport={"width": width, "height": 800}, color_scheme=scheme)
    page.add_script_tag(path=ROOT / "node_modules/axe-core/axe.min.js")
    for tab, charts in CHARTS.items():
        page.click(f"#tab-{tab}")
        panel = drawn_panel(page, tab)
        assert page.url.endswith(f"#{tab}")
        assert panel.locator(".chart svg").count() == charts
        assert not re.search(r"\$|\\[a-z]|\*\*\w|NaN\b|undefined|&#", panel.inner_text())
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        violations = page.evaluate("async () => (await axe.run()).violations")
        assert [(each["id"], each["nodes"][0]["html"]) for each in violations] == []


def test_links_and_the_back_button_change_tabs(visit):
    page, panel = visit("03b")
    panel.get_by_role("link", name="Next: Stacking").click()
    expect(drawn_panel(page, "03c").locator("h2")).to_be_in_viewport()
    page.go_back()
    assert "Ky Fan" in drawn_panel(page, "03b").inner_text()


def test_back_returns_to_the_readers_place_and_the_current_tab_adds_no_entry(visit):
    page, panel = visit("03b")
    entries, title = page.evaluate("history.length"), page.title()
    page.click("#tab-03b")
    assert page.evaluate("history.length") == entries
    citation = panel.get_by_role("link", name="Coifman and Lafon")
    citation.scroll_into_view_if_needed()
    place = page.evaluate("scrollY")
    citation.click()
    expect(page.locator("#ref-coifman2006")).to_be_in_viewport()
    assert page.title().startswith("References")
    assert title.startswith("03b")
    page.go_back()
    expect(citation).to_be_in_viewport()
    assert page.evaluate("scrollY") == pytest.approx(place, abs=2) != 0


def cells_text(published=True, **changes):
    page = environment().from_string('{{ prose("slow/cells.md") }}')
    return html.unescape(page.render(r=RESULTS["cells"] | changes, published=published))


def test_the_conclusions_on_complex_cells_follow_the_results():
    steady = [medians | {"r2": 0.82} for medians in RESULTS["cells"]["medians"]]
    published = cells_text()
    altered = cells_text(medians=steady, tunings=[{"by_orientation": [1, 0.1]}])
    assert "do not settle R²" in published
    assert "More walks settle R²" in altered
    assert "follows contrast" in published
    assert "is tuned for orientation too" in altered


def test_a_site_of_ones_own_runs_is_not_said_to_hold_ours():
    for words in ("ica_M192_logcosh", "the same images", "01-sparse-coding"):
        assert words in cells_text()
        assert words not in cells_text(published=False)


def test_the_slider_walks_from_the_input_to_the_sine(visit):
    _, panel = visit("03a")
    assert "η 9.9" in panel.locator(".traces").text_content()
    panel.get_by_role("button", name="Sphered").click()
    assert "z₅" in panel.locator(".traces").text_content()
    panel.get_by_role("slider").press("End")
    assert "y₁η 1.0" in panel.locator(".traces").text_content()
    path = panel.locator('.traces g[stroke="var(--series-1)"] path').get_attribute("d")
    heights = np.array(re.findall(r",([\d.]+)", path), float)
    sine = np.sin(2 * np.pi * np.arange(len(heights)) / len(heights))
    assert np.corrcoef(-heights, sine)[0, 1] > 0.9999


def test_the_stack_follows_its_stage_and_seed(visit):
    _, panel = visit("03c")
    panel.locator("select").select_option("5")
    panel.get_by_role("slider").fill("2")
    shown = float(re.search(r"\|r\| ([\d.]+)", panel.locator(".traces").text_content())[1])
    assert shown == pytest.approx(RESULTS["stacking"]["seeds"][5]["match"][2], abs=0.006)


def test_the_hierarchy_shows_training_and_test_patterns(visit):
    _, panel = visit("03d")
    parts, patterns = panel.locator("select").all()
    assert patterns.locator("option").count() == 20
    parts.select_option("test")
    patterns.select_option("Pattern 50")
    labels = panel.locator(".responses svg").evaluate_all("all => all.map((svg) => svg.ariaLabel)")
    assert [label.split()[3] for label in labels] == RESULTS["where_what"]["test"]["kinds"]
    before = panel.locator(".network").inner_html()
    panel.get_by_role("slider").press("ArrowRight")
    assert panel.locator(".network").inner_html() != before


def test_the_first_cell_probed_cares_for_orientation_and_not_for_phase(visit):
    _, panel = visit("03e")
    number = int(panel.locator(".portrait .label").inner_text().removeprefix("Cell "))
    tuning = RESULTS["cells"]["tunings"][number - 1]
    assert min(tuning["by_orientation"]) < 0.5 < min(tuning["by_phase"])


def test_choosing_a_cell_probes_it(visit):
    _, panel = visit("03e")
    panel.locator(".inhibitory [role=option]").nth(20).click()
    assert panel.locator(".portrait .label").inner_text() == "Cell 21"
    assert panel.locator("[role=option][aria-selected=true]").count() == 2
    shown = [float(text) for text in panel.locator(".portrait dd").all_inner_texts()]
    measures = RESULTS["cells"]["measures"]
    assert shown[1:3] == pytest.approx([measures["r2"][20], measures["modulation"][20]], abs=0.006)


def test_results_that_fail_to_load_get_a_message(visit):
    page, _ = visit("03a")
    page.route("**/*.json", lambda route: route.fulfill(body="<html>"))
    page.click("#tab-03e")
    assert "could not be loaded" in drawn_panel(page, "03e").get_by_role("alert").inner_text()


def test_the_examples_on_the_page_and_in_the_manual_run(folder):
    page = html.unescape((folder / "03-slow-features/index.html").read_text())
    on_page, in_manual = {}, {}
    exec(re.search(r'class="language-python">(.*?)</code>', page, re.S)[1], on_page)
    assert np.corrcoef(on_page["slowest"][:, 0], np.sin(on_page["t"]))[0, 1] > 0.9999
    for code in re.findall(r"```python\n(.*?)```", (ROOT / "docs/sfa.md").read_text(), re.S):
        exec(code, in_manual)
    assert in_manual["model"].eta_[0] == pytest.approx(1, abs=0.001)
