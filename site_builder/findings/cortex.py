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
from site_builder.findings.finding import is_gabor

FEWEST_UNITS = 10
"""A measure that fewer units have is not compared."""
UNSELECTIVE = 0.7
"""A circular variance."""
_TUNING = ("circular_variance", "half_width")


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
        """The Kolmogorov–Smirnov distance on these bins."""
        return float(np.abs(self._lead(values)).max()) if len(values) >= FEWEST_UNITS else math.nan

    def trend(self, values: Array) -> str | None:
        """How the values clearly differ: "lower", "higher", "alike" or "varied"."""
        lead = self._lead(values)
        lower, higher = lead.max() > self.chance, lead.min() < -self.chance
        if lower and higher:
            return "alike" if lead.argmin() < lead.argmax() else "varied"
        return "lower" if lower else "higher" if higher else None

    def _lead(self, values: Array) -> Array:
        """Of the values' cumulative histogram over the cells'."""
        return np.cumsum(self.shares(values) - self.counts / self.cells)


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
    def clear(self) -> dict[str, str]:
        """The trends that the cells' small number cannot explain, from the largest gap."""
        names = sorted(self.gaps, key=self.gaps.__getitem__, reverse=True)
        return {name: way for name in names if (way := macaque()[name].trend(self.values[name]))}

    @property
    def gabor_share(self) -> float:
        return len(self.values["nx"]) / len(self.values["half_width"])

    @property
    def unselective(self) -> float:
        return float(np.mean(self.values["circular_variance"] >= UNSELECTIVE))

    def distance(self, *measures: str) -> float:
        """The mean of these gaps; NaN unless all can be compared."""
        return float(np.mean([self.gaps.get(name, math.nan) for name in measures]))

    def median(self, measure: str) -> float:
        values = self.values[measure]
        return median(values) if len(values) >= FEWEST_UNITS else math.nan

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
    """The facts of the tab, with the runs that found Gabors first, from the nearest in tuning."""
    ranked = [one for one in comparisons if "half_width" in one.gaps]
    ranked.sort(key=lambda one: (not is_gabor(one.run), one.distance(*_TUNING)))
    if not ranked:
        return None
    variance = macaque()["circular_variance"]
    return {
        "ranked": ranked,
        "cells": macaque(),
        "found_gabors": is_gabor(ranked[0].run),
        "impostor": min(ranked, key=lambda one: one.distance(*_TUNING)),
        "matches": [one for one in ranked if len(one.gaps) == len(macaque()) and not one.clear],
        "narrower": [one for one in ranked if one.clear.get("half_width") == "lower"],
        "broader": [one for one in ranked if one.clear.get("half_width") == "higher"],
        "unselective": variance.counts[variance.edges[:-1] >= UNSELECTIVE].sum() / variance.cells,
        "unselective_from": UNSELECTIVE,
        "fewest": FEWEST_UNITS,
        "ica": next((one for one in ranked if one.run.method == "fastica"), None),
    }
