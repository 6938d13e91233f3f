"""The single numbers that sum up a run's units."""

import math
from collections.abc import Mapping

import numpy as np

from gaborlab.analysis.gabor_fits import KINDS, GaborFits
from gaborlab.common.arrays import Array

END_UNITS = 32
ALIGNED_DEGREES = 10


def kind_summary(gabors: GaborFits, clusters: Array) -> dict[str, float]:
    """Over the units that were begun, which are those that have a cluster."""
    begun = clusters >= 0
    return {
        **{f"{kind}_share": mean(gabors.kind[begun] == kind) for kind in KINDS[:-1]},
        "localised_share": mean(gabors.is_localised[begun]),
        "distinct_gabors": len(np.unique(clusters[begun & gabors.is_gabor])),
    }


def gabor_summary(gabors: GaborFits, begun: Array) -> dict[str, float]:
    """Over the units that were begun, which in a run that diverged may not be all."""
    r2 = gabors.r2[begun]
    ends = max(1, min(END_UNITS, len(r2) // 2))
    from_vertical = np.abs(gabors.orientation[begun] - 90)
    chromatic = gabors.is_chromatic[begun]
    colours = {"chromatic": chromatic.sum(), "chromatic_share": mean(chromatic)}
    return {
        "median_r2": median(r2),
        "first_r2": median(r2[:ends]),
        "last_r2": median(r2[-ends:]),
        "vertical": (from_vertical <= ALIGNED_DEGREES).sum(),
        "horizontal": (from_vertical >= 90 - ALIGNED_DEGREES).sum(),
        **({} if gabors.chroma is None else colours),
    }


def averages(per_unit: Mapping[str, Array], begun: Array) -> dict[str, float]:
    return {
        f"{average.__name__}_{name}": average(values[begun])
        for name, values in per_unit.items()
        for average in (median, mean)
    }


def median(values: Array) -> float:
    finite = values[np.isfinite(values)].astype(float)
    return float(np.median(finite)) if len(finite) else math.nan


def mean(values: Array) -> float:
    finite = values[np.isfinite(values)].astype(float)
    return float(finite.mean()) if len(finite) else math.nan


def json_number(value: float) -> float | None:
    """Six digits, which is about what float32 holds. Counts stay whole, and exact."""
    if not math.isfinite(value):
        return None
    return int(value) if value == int(value) and abs(value) < 2**53 else float(f"{value:.6g}")
