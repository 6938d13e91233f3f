"""Page 03: slow feature analysis, from its published results."""

import numpy as np

from gaborlab.sfa.experiments.results import Result, load_results
from site_builder.results.pictures import tiles_png
from site_builder.site import Site, json_bytes

FOLDER = "03-slow-features"
TABS = {
    "closed_form": "The closed form",
    "checks": "Checks",
    "stacking": "Stacking",
    "where_what": "Where and what",
    "cells": "Complex cells",
    "limits": "What it does not give",
}


def build(site: Site) -> None:
    results = load_results()
    files = {name: site.write_named(FOLDER, ".json", json_bytes(results[name])) for name in TABS}
    site.write(f"{FOLDER}/card.png", _card(results["cells"]))
    site.render(
        f"{FOLDER}/index.html",
        "slow/index.html",
        tabs=TABS,
        results=results,
        files=files,
        published=site.runs is None,
    )


def _card(cells: Result) -> bytes:
    """For the index: the slowest cells' best stimuli, on a sheet twice as wide as it is high."""
    tiles = np.reshape(cells["excitatory"], (-1, cells["size"], cells["size"]))
    return tiles_png(tiles[:32], columns=8)
