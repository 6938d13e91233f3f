"""Each method's receptive fields, beside those of simple cells in the macaque's V1."""

import json
import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from gaborlab.analysis.summary import median
from gaborlab.common.arrays import Array
from gaborlab.store import Record
from site_builder.findings.figures import line

FEWEST_UNITS = 10
"""A measure that fewer units have is not compared."""
UNSELECTIVE = 0.7
"""A circular variance."""


@dataclass(frozen=True, eq=False)
class Recorded:
    """A histogram of one measure over the recorded cells."""

    edges: Array
    counts: Array
    median: float | None = None

    @property
    def cells(self) -> int:
        return int(self.counts.sum())

    @property
    def chance(self) -> float:
        """The gap that a true match stays under 19 times in 20, given how few the cells are."""
        return 1.36 / math.sqrt(self.cells)

    def shares(self, values: Array) -> Array:
        """In the same bins. Values beyond the edges count in the bin at that end."""
        bins = np.searchsorted(self.edges[1:-1], values, side="right")
        return np.bincount(bins, minlength=len(self.counts)) / len(values)

    def gap(self, values: Array) -> float:
        """The Kolmogorov–Smirnov distance on these bins; negative if the values run lower."""
        if len(values) < FEWEST_UNITS:
            return math.nan
        gaps = np.cumsum(self.counts / self.cells - self.shares(values))
        return float(gaps[np.abs(gaps).argmax()])


@cache
def macaque() -> dict[str, Recorded]:
    data = json.loads(Path(__file__).with_name("macaque_v1.json").read_bytes())
    tuning, shape = data["orientation_tuning"], data["shape"]
    simple, edges, table = tuning["simple"], np.array(shape["edges"]), np.array(shape["counts"])
    return {
        name: Recorded(
            np.array(tuning[f"{name}_edges"]), np.array(simple[name]), simple[f"median_{name}"]
        )
        for name in ("circular_variance", "half_width")
    } | {"nx": Recorded(edges, table.sum(axis=1)), "ny": Recorded(edges, table.sum(axis=0))}


@dataclass(frozen=True, eq=False)
class Comparison:
    run: Record
    values: dict[str, Array]
    """Of each of the macaque's measures, for the units that have it."""
    picture: str = ""

    @property
    def gaps(self) -> dict[str, float]:
        """For the measures that can be compared."""
        gaps = {name: cells.gap(self.values[name]) for name, cells in macaque().items()}
        return {name: gap for name, gap in gaps.items() if math.isfinite(gap)}

    @property
    def clear(self) -> dict[str, float]:
        """The gaps that the cells' small number cannot explain, from the largest."""
        clear = [item for item in self.gaps.items() if abs(item[1]) > macaque()[item[0]].chance]
        return dict(sorted(clear, key=lambda item: -abs(item[1])))

    @property
    def gabor_share(self) -> float:
        return len(self.values["nx"]) / len(self.values["half_width"])

    @property
    def unselective(self) -> float:
        return float(np.mean(self.values["circular_variance"] >= UNSELECTIVE))

    def distance(self, *measures: str) -> float:
        """The mean size of these gaps; NaN unless all can be compared."""
        return float(np.mean([abs(self.gaps.get(name, math.nan)) for name in measures]))

    def median(self, measure: str) -> float:
        return median(self.values[measure]) if measure in self.gaps else math.nan

    def histograms(self, measure: str) -> list[dict[str, Any]]:
        cells = macaque()[measure]
        x = cells.edges.repeat(2)
        both = {"macaque": cells.counts / cells.cells, "units": cells.shares(self.values[measure])}
        looks: tuple[dict[str, object], ...] = (
            {"colour": "var(--muted)", "dashed": True},
            {"colour": "var(--series-1)"},
        )
        return [
            line(label, x, np.pad(shares.repeat(2), 1), **look)
            for (label, shares), look in zip(both.items(), looks, strict=True)
        ]


def cortex(comparisons: list[Comparison]) -> dict[str, Any] | None:
    """The facts of the tab, with the methods from the nearest in tuning."""
    ranked = [one for one in comparisons if "half_width" in one.gaps]
    ranked.sort(key=lambda one: one.distance("circular_variance", "half_width"))
    if not ranked:
        return None
    variance = macaque()["circular_variance"]
    return {
        "ranked": ranked,
        "cells": macaque(),
        "matches": [one for one in ranked if len(one.gaps) == len(macaque()) and not one.clear],
        "narrower": [one for one in ranked if one.clear.get("half_width", 0) < 0],
        "broader": [one for one in ranked if one.clear.get("half_width", 0) > 0],
        "unselective": variance.counts[variance.edges[:-1] >= UNSELECTIVE].sum() / variance.cells,
        "unselective_from": UNSELECTIVE,
        "fewest": FEWEST_UNITS,
        "ica": next((one for one in ranked if one.run.method == "fastica"), None),
    }
