"""Links, history and hosts, and what the page shows while it waits or fails."""

import re
import threading
from functools import partial
from urllib.parse import parse_qsl

import pytest
from playwright.sync_api import expect

from site_builder.serve import Handler, Server

PHONE = {"viewport": {"width": 360, "height": 740}}
LAPTOP = {"viewport": {"width": 1280, "height": 800}}
RUN_LINKS = (
    """(links) => links.map((link) => [link.getAttribute("href"), link.textContent.trim()])"""
)
NUMBER = re.compile(r"[−\d][\d,.]*( × 10\S+|%)?|10\S+")
# Loads each run through the page's own code, in the tab that the link names.
FOLLOW = """async (addresses) => {
    const found = [];
    for (const address of addresses) {
        location.hash = address;
        const tab = document.getElementById(address.slice(1).split("?")[0]);
        do await new Promise((resolve) => setTimeout(resolve));
        while (tab.hidden || tab.dataset.state === "loading");
        const shown = tab.querySelector("[data-part=followed]:not([hidden]) dd");
        found.push([tab.querySelector("[data-part=name]").textContent, shown?.textContent]);
    }
    return found;
}"""


def test_every_linked_number_is_printed_on_the_page_that_it_opens(published_site, visit):
    page = visit(published_site, viewport={"width": 400, "height": 300}).open_every_text().page
    links = page.locator("[role=tabpanel]:not([data-method]) a[href*='run=']").evaluate_all(
        RUN_LINKS
    )
    numbers = sorted({(href, text) for href, text in links if NUMBER.fullmatch(text)})
    assert len(numbers) > 50
    assert not [link for link in numbers if "measure=" not in link[0]]
    found = page.evaluate(FOLLOW, [href for href, _ in numbers])
    assert found == [[dict(parse_qsl(href))["run"], text] for href, text in numbers]


def test_back_returns_to_the_readers_place_and_each_view_has_its_title(published_site, visit):
    results = visit(published_site, "#findings")
    page = results.page
    expect(results.panel.locator("[data-chart]:empty")).to_have_count(0, timeout=60_000)
    link = results.panel.locator("p a[href*='run=']").nth(12)
    link.scroll_into_view_if_needed()
    place, titles = page.evaluate("scrollY"), {page.title()}
    assert place > 1000
    link.click()
    assert results.ready().name() in page.title()
    titles.add(page.title())
    page.go_back()
    page.wait_for_function("(place) => Math.abs(scrollY - place) < 2", arg=place)

    entries = page.evaluate("history.length")
    page.get_by_role("tab", selected=True).click()
    assert page.evaluate("history.length") == entries
    assert page.url.endswith("#findings")
    titles |= {results.go(address).page.title() for address in ("#01a", "#01c", "#compare")}
    assert len(titles) == 5


def test_a_link_reaches_a_place_in_a_tab_that_has_not_been_opened(published_site, visit):
    page = visit(published_site, "#01c").page
    place = page.locator("#findings").get_attribute("data-ids").split()[-1]
    page.evaluate("(place) => { location.hash = place; }", place)
    expect(page.locator(f"[id='{place}']")).to_be_in_viewport(timeout=60_000)


def test_a_link_to_a_method_that_the_site_lacks_says_so(own_site, visit):
    results = visit(own_site, "#01b?v=1&run=sn_M256_nohomeo")
    expect(results.page.get_by_role("alert")).to_contain_text("no tab or section “01b”")
    results.page.get_by_role("tab", name="Data").click()
    expect(results.page.get_by_role("alert")).to_be_hidden()


class NoFinalSlash(Handler):
    """As `npx serve` has it: a folder's page is at the address without a slash."""

    def do_GET(self):
        if "." not in self.path.rpartition("/")[2]:
            self.path += "/"
        super().do_GET()


@pytest.mark.parametrize(
    ("path", "loaded"),
    [
        ("", "#hero .slider"),
        ("/01-sparse-coding#01c?t=5", "[data-state=ready] [data-part=charts] svg"),
        ("/02-live", "#demo[data-state=ready]"),
        ("/03-slow-features", ".chart svg"),
    ],
)
def test_a_host_may_drop_the_final_slash(path, loaded, published_site, open_page, tmp_path):
    (tmp_path / "sub-path-0").symlink_to(published_site)
    with Server(tmp_path, 0) as server:
        server.RequestHandlerClass = partial(NoFinalSlash, directory=str(tmp_path))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page = open_page(f"{server.url}sub-path-0{path}")
        page.locator(loaded).first.wait_for()
        assert page.url.startswith(f"{server.url}sub-path-0{path.partition('#')[0]}/")
        # The browser looks ahead for files before the address is mended, and then asks again.
        page.problems[:] = [problem for problem in page.problems if "uncaught" in problem]
        page.close()
        server.shutdown()


def test_every_file_but_the_pages_has_its_content_in_its_address(published_site):
    files = [
        path.relative_to(published_site) for path in published_site.rglob("*") if path.is_file()
    ]
    served = [
        str(file) for file in files if file.name != "index.html" and ".gaborlab" not in file.parts
    ]
    assert any("worker" in name for name in served)
    assert not [name for name in served if not re.search("[0-9a-f]{16}", name)]


def test_nothing_of_the_last_run_shows_while_the_next_loads_or_fails(published_site, visit):
    results = visit(published_site, "#01c")
    held = []
    results.page.route("**/*.npz", lambda route: held.append(route), times=1)
    with results.page.expect_request("**/*.npz"):
        results.panel.get_by_label("components M").select_option("64")
    expect(results.panel.get_by_role("status")).to_have_text("Loading…")
    held[0].abort()
    assert "could not be loaded" in results.ready().part("failure").inner_text()
    results.page.problems.clear()
    assert results.panel.get_by_role("status").is_hidden()
    for part in ("name", "line", "command", "coverage", "measures"):
        assert not results.part(part).locator("visible=true").count(), part
    assert not results.panel.locator("[data-knob]:visible").count()


def test_the_front_page_says_when_its_run_does_not_load(own_site, open_page, serve_folder):
    page = open_page()
    page.route("**/*.npz", lambda route: route.fulfill(status=404))
    page.goto(serve_folder(own_site))
    expect(page.get_by_role("alert")).to_contain_text("could not be loaded")
    page.problems.clear()


@pytest.mark.parametrize("screen", [PHONE, LAPTOP], ids=["phone", "laptop"])
@pytest.mark.parametrize(("address", "part"), [("#01c", "portraits"), ("#compare", "pair")])
def test_a_chosen_tile_is_enlarged_on_screen(screen, address, part, published_site, visit):
    results = visit(published_site, address, **screen)
    for tile in (0, 150):
        results.part("sheet").first.get_by_role("option").nth(tile).click()
        expect(results.part(part)).to_be_in_viewport(ratio=0.99)


def test_every_table_of_runs_fits_a_laptop(published_site, visit):
    results = visit(published_site, **LAPTOP)
    assert results.page.get_by_role("tablist").evaluate(
        "(bar) => bar.scrollWidth <= bar.clientWidth"
    )
    for tab in results.page.locator("[data-method]").all():
        frame = results.go(f"#{tab.get_attribute('id')}").panel.locator(".variants")
        assert frame.evaluate("(frame) => frame.scrollWidth - frame.clientWidth") == 0, tab
