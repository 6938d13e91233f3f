"""Every tab of the published site: its links, its size, and who can use it."""

import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

import numpy as np
import pytest
from PIL import Image

from gaborlab.methods import METHODS
from gaborlab.store import PUBLISHED, list_runs, pack_tiles, read_record
from harness.site import first_sheet_bytes
from site_builder.formats import duration
from site_builder.results.method_groups import TABS, read_groups
from site_builder.results.pictures import THUMBNAIL_SIDE
from tests.live.demo_page import DemoPage
from tests.site.conftest import Results

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
PHONE = {"viewport": {"width": 360, "height": 740}, "color_scheme": "dark"}
LAYOUTS = pytest.mark.parametrize("options", [{}, PHONE], ids=["desktop, light", "phone, dark"])


def serious_faults(page, within, colours=True):
    if not page.evaluate("'axe' in globalThis"):
        page.add_script_tag(path=AXE)
    options = {"resultTypes": ["violations"], "rules": {"color-contrast": {"enabled": colours}}}
    faults = page.evaluate("async (both) => (await axe.run(...both)).violations", [within, options])
    return [
        (fault["id"], fault["nodes"][0]["html"][:200])
        for fault in faults
        if fault["impact"] in ("serious", "critical")
    ]


def fits_the_screen(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@LAYOUTS
def test_every_tab_is_whole_accessible_and_fits_the_screen(options, published_site, visit):
    results = visit(published_site, **options)
    page = results.page
    tabs = page.get_by_role("tab").all()
    assert len(tabs) >= len(METHODS) + 3
    assert not serious_faults(page, {"exclude": ["[role=tabpanel]"]})
    for tab in tabs:
        tab.click()
        name = results.ready().panel.get_attribute("id")
        if name in TABS.values():
            results.part("charts").locator("svg").first.wait_for()
        for place in results.panel.locator("[data-chart]:not(details:not([open]) *)").all():
            place.locator("svg").wait_for()
        assert urlsplit(page.url).fragment == name.removeprefix("overview")
        assert not re.search(r"\$|\{\{|\bNaN\b|\bundefined\b|\bNone\b", results.panel.inner_text())
        assert fits_the_screen(page), name
        # The methods share their colours and layout, which are slow to check; one stands for all.
        is_typical = name not in TABS.values() or name == TABS["gradient-pursuit"]
        if is_typical or options is not PHONE:
            assert not serious_faults(page, f"[id='{name}']", colours=is_typical), name


@LAYOUTS
def test_the_front_page_has_a_run_on_a_slider(options, published_site, open_page, serve_folder):
    page = open_page(serve_folder(published_site), reduced_motion="reduce", **options)
    picture = "document.querySelector('canvas').toDataURL()"
    page.get_by_role("slider").fill("0")
    start = page.evaluate(picture)
    page.get_by_role("slider").fill("99")
    assert page.evaluate(picture) != start
    assert fits_the_screen(page)
    assert not serious_faults(page, "html")


@pytest.mark.parametrize("path", ["", "01-sparse-coding/", "02-live/", "03-slow-features/"])
def test_no_link_is_broken(path, published_site, open_page, serve_folder):
    root = serve_folder(published_site)
    page = open_page(root + path)
    if path == "01-sparse-coding/":
        Results(page).ready().open_every_text()
    # Only a citation may lead out of the site.
    links = page.locator("[href]:not(a[href^='https:']), [src]").evaluate_all(
        "(links) => links.map((link) => link.href ?? link.src)"
    )
    ids = {
        file.parent: set(
            " ".join(re.findall(r' (?:id|data-ids)="([^"]+)"', file.read_text())).split()
        )
        for file in published_site.rglob("index.html")
    }
    runs = {(TABS[record.method], record.name) for record in list_runs()}
    assert len(links) > 10
    for link in links:
        address = urlsplit(link.removeprefix(root))
        assert not address.netloc, link
        target = published_site / address.path
        assert target.is_file() or (target / "index.html").is_file(), link
        tab, _, query = address.fragment.partition("?")
        is_settings = address.path == "02-live/" and "=" in tab
        assert not tab or is_settings or tab in ids[target], link
        if run := re.search("run=([^&]+)", query):
            assert (tab, unquote(run[1])) in runs, link


def test_the_front_page_leads_to_the_other_pages(published_site, open_page, serve_folder):
    page = open_page(serve_folder(published_site))
    page.get_by_role("link", name="Try your own objective").click()
    DemoPage(page).reach("ready")
    page.go_back()
    page.locator(".cards").get_by_role("link", name="Slow features").click()
    page.locator("[id='03a'] .chart svg").first.wait_for()


def test_the_paper_shows_through_the_gaps_of_every_card(published_site):
    page = (published_site / "index.html").read_text()
    cards = re.findall(r'<img src="([^"]+\.png)"', page)
    assert len(cards) == 3
    for card in cards:
        alpha = np.asarray(Image.open(published_site / card).convert("RGBA"))[..., 3]
        assert (alpha[0].max(), alpha.max()) == (0, 255), card


def test_a_run_opens_in_the_live_demo_which_leads_back_to_its_tab(published_site, visit):
    results = visit(published_site, "#01c?run=ica_M64_gauss")
    page = results.page
    results.part("live").click()
    DemoPage(page).reach("ready")
    settings = [page.input_value(field) for field in ("#method", "#objective", "#knob-dims")]
    assert settings == ["fastica", "exp(-u^2/2)", "64"]
    page.get_by_role("link", name="Tab 01c").click()
    assert results.ready().name() == "ica_M192_logcosh"


def test_even_the_heaviest_tab_is_a_small_download(published_site, open_page, serve_folder):
    heaviest = max(read_groups(None), key=lambda group: len(pack_tiles(group.shown_run)))
    address = f"{serve_folder(published_site)}01-sparse-coding/#{heaviest.tab}"
    assert first_sheet_bytes(open_page(), address) <= 1_500_000


def test_the_overview_prints_the_spread_over_seeds(published_site, visit):
    row = visit(published_site).panel.get_by_role("row", name="Independent neurons")
    scores = [
        record.metrics["median_r2"]
        for record in list_runs()
        if record.method == "agf" and {"shown", "replicate"} & set(record.tags)
    ]
    assert f"{min(scores):.2f} to {max(scores):.2f}" in row.inner_text()


def test_the_cost_table_has_the_measured_time(published_site, visit):
    row = visit(published_site, "#01a").panel.get_by_role("row", name="FastICA")
    record = read_record(PUBLISHED / "ica_M192_logcosh")
    knobs = record.knobs
    flops = 4 * knobs["patches"] * knobs["dims"] * knobs["units"] * knobs["steps"]
    assert row.get_by_role("cell").all_inner_texts()[5:8] == [
        duration(flops / 1e12),
        duration(record.seconds),
        record.hardware,
    ]


def test_only_thumbnails_of_the_images_are_published(published_site):
    photographs = list(published_site.rglob("*.jpg"))
    assert photographs
    assert all(max(Image.open(path).size) <= THUMBNAIL_SIDE for path in photographs)
