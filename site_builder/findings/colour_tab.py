"""The Colour tab: the runs that it offers, and its text."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from markupsafe import Markup

from gaborlab.store import Record
from site_builder.findings.colour import chromatic_growth
from site_builder.findings.study import Study, score
from site_builder.findings.tabs import render_tab
from site_builder.formats import count
from site_builder.results.links import run_href
from site_builder.results.method_groups import MethodGroup, has_tiles, is_colour
from site_builder.results.run_files import FOLDER
from site_builder.site import Site, json_bytes

# The most tiles that are still large enough, on one sheet, to show their colours.
_UNITS_TO_OPEN_ON = 150


class ColourTab(NamedTuple):
    catalogue: str
    text: Markup


def colour_tab(
    site: Site, groups: Sequence[MethodGroup], files: Mapping[str, str]
) -> ColourTab | None:
    """None if no run has colour tiles. `files` names each run's file of numbers."""
    runs = {run.name: (group, run) for group in groups for run in group.records if is_colour(run)}
    offered = [(group, run) for group, run in runs.values() if has_tiles(run)]
    if not offered:
        return None
    study = Study((run for _, run in runs.values()), lambda run: runs[run.name][0].load(run))
    text = render_tab(site, study, "results/colour/text.html", finding=chromatic_growth(study))
    return ColourTab(
        site.write_named(FOLDER, ".json", json_bytes(_catalogue(offered, files))), text
    )


def _catalogue(runs: list[tuple[MethodGroup, Record]], files: Mapping[str, str]) -> dict[str, Any]:
    """For `Menus` in web/viewer/menus.js."""
    choices = [
        [(group.tab, group.method.title), (run.metrics["dims"], count(run.metrics["dims"]))]
        for group, run in runs
    ]
    needs_names = len(set(map(tuple, choices))) < len(runs)
    _, shown = min(runs, key=lambda pair: abs(score(pair[1], "units") - _UNITS_TO_OPEN_ON))
    return {
        "shown": shown.name,
        "menus": ["method", "components M"] + ["run"] * needs_names,
        "runs": [
            {
                "name": run.name,
                "file": files[run.name],
                "choices": own + [(run.name, run.name)] * needs_names,
                "inMenus": True,
            }
            for (_, run), own in zip(runs, choices, strict=True)
        ],
        "links": {run.name: run_href(run, sort="colour") for _, run in runs},
        "units": runs[0][0].glossary.entries["units"],
    }
