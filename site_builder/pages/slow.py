"""Page 03: slow feature analysis, from its published results."""

import io

import numpy as np
from PIL import Image

from runs.sfa.experiments.results import Result, load_results
from runs.store import sheet
from site_builder.site import Site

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
    for name in TABS:
        site.write_json(f"{FOLDER}/{name}.json", results[name])
    site.write(f"{FOLDER}/card.png", _card(results["cells"]))
    site.render(f"{FOLDER}/index.html", "slow/index.html", tabs=TABS, results=results)


def _card(cells: Result) -> bytes:
    """For the index: the slowest cells' best stimuli, as two square sheets side by side."""
    tiles = np.reshape(cells["excitatory"], (-1, cells["size"], cells["size"]))
    left, right = sheet(tiles[:16]), sheet(tiles[16:32])
    margin = (left[0] == left).all(axis=1).argmin()  # Rows of bare paper; the sheets share one.
    file = io.BytesIO()
    Image.fromarray(np.hstack([left[:, :-margin], right])).save(file, "PNG")
    return file.getvalue()
