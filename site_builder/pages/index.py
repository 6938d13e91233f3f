"""The front page: one run that plays, and a card for each other page."""

from typing import Any

from gaborlab.store import Record, Run
from site_builder.results.links import run_href
from site_builder.results.method_groups import MethodGroup, has_tiles
from site_builder.results.pictures import evenly_spaced, tiles_png
from site_builder.results.run_files import FOLDER, write_tiles
from site_builder.site import Site

_SLOW_PICTURE = "03-slow-features/card.png"
_CARD_TILES = 64
"""A square sheet, of which a card shows the top half."""


def build(site: Site) -> None:
    """Built last, because it shows a picture from another page."""
    runs = [(group, run) for group in site.groups for run in group.records if has_tiles(run)]
    runs.sort(key=lambda pair: _appeal(pair[1]), reverse=True)
    pictures = {}
    if runs:
        group, best = runs[0]
        run = group.load(best)
        # The live demo finds one unit at a time.
        climbs = (g.load(record) for g, record in runs if record.method == "gradient-pursuit")
        pictures = {
            "hero": _hero(site, group, run),
            "results_picture": _card(site, run, begun=1),
            "live_picture": _card(site, next(climbs, run), begun=0.33),
        }
    site.render(
        "index.html",
        "index.html",
        pictures=pictures,
        slow_picture=_slow_card(site),
        methods=[group.method.title for group in site.groups],
        is_published=site.runs is None,
    )


def _slow_card(site: Site) -> str | None:
    """Page 03 leaves its picture to be taken from there."""
    left = site.folder / _SLOW_PICTURE
    if not left.exists():
        return None
    name = site.write_named("home", ".png", left.read_bytes())
    left.unlink()
    return f"home/{name}"


def _appeal(record: Record) -> tuple[float, ...]:
    """Of the sound runs that their author picked, the one with the most to look at plays."""
    share, distinct, units, fit = (
        record.metrics.get(name) or 0
        for name in ("localised_share", "distinct", "units", "median_r2")
    )
    is_sound = record.diverged_at is None
    return is_sound, "shown" in record.tags, share * distinct / (units or 1), fit


def _hero(site: Site, group: MethodGroup, run: Run) -> dict[str, Any]:
    settings = {
        "tiles": f"{FOLDER}/{write_tiles(site, group, run.record, lambda: run)}",
        "shape": run.patch_shape,
        "steps": run.record.steps if run.has_history else run.record.steps[-1:],
        "timeLabel": group.method.time_label,
    }
    return {"settings": settings, "href": run_href(run.record), "title": group.method.title}


def _card(site: Site, run: Run, begun: float) -> str:
    """Some of a run's units; past the share `begun` they are blank, as in a run under way."""
    assert run.basis is not None
    tiles = evenly_spaced(run.basis, _CARD_TILES)
    tiles[round(begun * len(tiles)) :] = 0
    return "home/" + site.write_named("home", ".png", tiles_png(tiles))
