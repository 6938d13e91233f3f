"""The front page: one run that plays, and a card for each other page."""

from typing import Any

from site_builder.results.links import run_href
from site_builder.results.method_groups import MethodGroup, has_tiles, read_groups
from site_builder.results.pictures import evenly_spaced, tiles_png
from site_builder.results.run_files import FOLDER, write_tiles
from site_builder.site import Site

_SLOW_PICTURE = "03-slow-features/card.png"
_CARD_TILES = 64
"""A square sheet, of which a card shows the top half."""


def build(site: Site) -> None:
    """Built last, because it shows a picture from another page."""
    groups = [group for group in read_groups(site.runs) if has_tiles(group.shown)]
    # The run with the most to look at plays; the live demo finds one unit at a time.
    groups.sort(key=_localised_directions, reverse=True)
    one_at_a_time = sorted(groups, key=lambda group: group.method.name != "gradient-pursuit")
    site.render(
        "index.html",
        "index.html",
        hero=groups and _hero(site, groups[0]),
        results_picture=groups and _card(site, groups[0], begun=1),
        live_picture=groups and _card(site, one_at_a_time[0], begun=0.33),
        slow_picture=(site.folder / _SLOW_PICTURE).exists() and _SLOW_PICTURE,
    )


def _localised_directions(group: MethodGroup) -> float:
    metrics = group.shown.metrics
    return (metrics["localised_share"] or 0) * (metrics["distinct"] or 0) / (metrics["units"] or 1)


def _hero(site: Site, group: MethodGroup) -> dict[str, Any]:
    run = group.shown_run
    settings = {
        "tiles": f"{FOLDER}/{write_tiles(site, group, run.record, lambda: run)}",
        "steps": run.record.steps if run.has_history else run.record.steps[-1:],
        "timeLabel": group.method.time_label,
    }
    return {"settings": settings, "href": run_href(run.record), "title": group.method.title}


def _card(site: Site, group: MethodGroup, begun: float) -> str:
    """Some of a run's units; past the share `begun` they are blank, as in a run under way."""
    basis = group.shown_run.basis
    assert basis is not None
    tiles = evenly_spaced(basis, _CARD_TILES)
    tiles[round(begun * len(tiles)) :] = 0
    return "home/" + site.write_named("home", ".png", tiles_png(tiles))
