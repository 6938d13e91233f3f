"""The front page: one run that plays, and a card for each other page."""

from typing import Any

from site_builder.results.links import run_href
from site_builder.results.pictures import evenly_spaced, tiles_png
from site_builder.results.run_files import FOLDER, write_tiles
from site_builder.results.shelves import Shelf, has_tiles, read_shelves
from site_builder.site import Site

_SLOW_PICTURE = "03-slow-features/card.png"
_CARD_TILES = 64
"""A square sheet, of which a card shows the top half."""


def build(site: Site) -> None:
    """Built last, because it shows a picture from another page."""
    shelves = [shelf for shelf in read_shelves(site.runs) if has_tiles(shelf.shown)]
    # The run with the most to look at plays; the live demo finds one unit at a time.
    shelves.sort(key=_localised_directions, reverse=True)
    one_at_a_time = sorted(shelves, key=lambda shelf: shelf.method.name != "gradient-pursuit")
    site.render(
        "index.html",
        "index.html",
        hero=shelves and _hero(site, shelves[0]),
        results_picture=shelves and _card(site, shelves[0], begun=1),
        live_picture=shelves and _card(site, one_at_a_time[0], begun=0.33),
        slow_picture=(site.folder / _SLOW_PICTURE).exists() and _SLOW_PICTURE,
    )


def _localised_directions(shelf: Shelf) -> float:
    metrics = shelf.shown.metrics
    return (metrics["localised_share"] or 0) * (metrics["distinct"] or 0) / (metrics["units"] or 1)


def _hero(site: Site, shelf: Shelf) -> dict[str, Any]:
    run = shelf.shown_run
    settings = {
        "tiles": f"{FOLDER}/{write_tiles(site, shelf, run)}",
        "steps": run.record.steps if run.has_history else run.record.steps[-1:],
        "timeLabel": shelf.method.time_label,
    }
    return {"settings": settings, "href": run_href(run.record), "title": shelf.method.title}


def _card(site: Site, shelf: Shelf, begun: float) -> str:
    """Some of a run's units; past the share `begun` they are blank, as in a run under way."""
    basis = shelf.shown_run.basis
    assert basis is not None
    tiles = evenly_spaced(basis, _CARD_TILES)
    tiles[round(begun * len(tiles)) :] = 0
    return "home/" + site.write_named("home", ".png", tiles_png(tiles))
