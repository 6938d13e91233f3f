"""Page 01: every run, a tab for each method."""

import re
from dataclasses import dataclass

from site_builder.findings.colour_tab import colour_tab
from site_builder.findings.tabs import conclusion_tabs
from site_builder.results.data_sets import data_sets, given_as_rows
from site_builder.results.glossary import page_of
from site_builder.results.links import live_link_of, run_link
from site_builder.results.method_groups import MethodGroup, has_tiles, time_text, was_trained
from site_builder.results.pictures import evenly_spaced, tiles_png
from site_builder.results.run_files import FOLDER, write_run
from site_builder.results.sweeps import sweep
from site_builder.results.variants import catalogue
from site_builder.site import Site, json_bytes

_OVERVIEW_TILES = 25


@dataclass(frozen=True)
class Tab:
    group: MethodGroup
    page: str
    catalogue: str
    """The file from which the tab's script learns of its runs, and what to call their measures."""
    has_sweep: bool
    picture: str | None
    live: str | None

    @property
    def data(self) -> str:
        """What the shown run was trained on."""
        shown = self.group.shown
        shape = " × ".join(map(str, shown.patch_shape or ["not patches"]))
        return f"{self.group.images_of(shown)}, {shape}"


def build(site: Site) -> None:
    groups = site.groups
    tabs, comparable = [], []
    every_file: dict[str, str] = {}
    for group in groups:
        files = {record.name: write_run(site, group, record) for record in group.records}
        every_file |= files
        tabs.append(_tab(site, group, files))
        runs = [(run.name, files[run.name] if has_tiles(run) else None) for run in group.records]
        title = f"{group.number} {group.method.title}".strip()
        comparable.append({"title": title, "shown": group.shown.name, "files": runs})
    can_compare = any(has_tiles(group.shown) for group in groups)
    site.render(
        "01-sparse-coding/index.html",
        "results/index.html",
        tabs=tabs,
        colour=colour_tab(site, groups, every_file),
        conclusions=conclusion_tabs(site, [group for group in groups if group.number]),
        run_count=sum(len(group.records) for group in groups),
        data_sets=data_sets(site, groups),
        given_as_rows=given_as_rows(groups),
        comparable=can_compare and site.write_named(FOLDER, ".json", json_bytes(comparable)),
        ids_in=_ids_in,
        run_link=run_link,
        time_text=time_text,
        trained=[tab for tab in tabs if was_trained(tab.group.shown)],
    )


def _ids_in(html: str) -> str:
    """The places that a link can name."""
    return " ".join(re.findall(r'<[^<>]+ id="([^"]+)"', html))


def _tab(site: Site, group: MethodGroup, files: dict[str, str]) -> Tab:
    shown, basis = group.shown, group.shown_run.basis
    contents = catalogue(group, files) | {
        "curves": group.glossary.entries["curves"],
        "units": group.glossary.entries["units"],
        "sweep": sweep(group),
    }
    picture = None
    if has_tiles(shown) and basis is not None:
        picture = site.write_named(FOLDER, ".png", tiles_png(evenly_spaced(basis, _OVERVIEW_TILES)))
    live = live_link_of(shown)
    file = site.write_named(FOLDER, ".json", json_bytes(contents))
    return Tab(group, page_of(shown.method), file, contents["sweep"] is not None, picture, live)
