"""The distribution of the samples along each unit."""

import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from gaborlab.analysis.summary import median
from gaborlab.common.arrays import Array, Floats
from gaborlab.common.random import Stream, normals
from gaborlab.common.threads import single_threaded_products, threads_for_short_calls
from gaborlab.common.vectors import unit_rows
from wgsl import Objective

HISTOGRAM_EDGES = np.linspace(-10.125, 10.125, 82)
"""In standard deviations. One bin is centred on zero."""
TAIL = 3
"""Where the tails begin, in standard deviations."""
GAUSSIAN_TAIL_MASS = math.erfc(TAIL / math.sqrt(2))

_PROJECTIONS_AT_ONCE = 2**22
_RANDOM_DIRECTIONS = 64


def projection_measures(
    filters: Floats, samples: Floats, contrast: Objective | None = None
) -> dict[str, Array]:
    """Variance and kurtosis; with a contrast, also its mean, the tail mass and the histograms.

    What is undefined, for a zero filter or a constant projection, is NaN.
    """
    count, bins = len(filters), len(HISTOGRAM_EDGES) - 1
    variance, kurtosis, expected, tail_mass = np.full((4, count), np.nan)
    histograms = np.zeros((count, bins), np.int64)
    evaluate = None if contrast is None else contrast.evaluator(np, 0)

    def measure(unit: int, projection: Array) -> None:
        centred = projection - projection.mean()
        variance[unit] = np.square(centred).mean()
        if not variance[unit] > 0:
            return
        standard = centred / math.sqrt(variance[unit])
        squares = np.square(standard)
        kurtosis[unit] = np.square(squares).mean() - 3
        if evaluate is not None:
            with np.errstate(invalid="ignore"):  # G may reach both infinities.
                expected[unit] = evaluate(projection)[0].mean(dtype=np.float64)
            tail_mass[unit] = np.count_nonzero(squares > TAIL**2) / len(squares)
            histograms[unit] = _histogram(standard)

    def measure_batch(units: Array) -> None:
        for unit, projection in zip(units, filters[units] @ samples.T, strict=True):
            measure(unit, projection)

    begun, size = np.flatnonzero(filters.any(axis=1)), max(1, _PROJECTIONS_AT_ONCE // len(samples))
    with single_threaded_products(), ThreadPoolExecutor(threads_for_short_calls()) as pool:
        list(pool.map(measure_batch, np.split(begun, range(size, len(begun), size))))
    measures = {"variance": variance, "kurtosis": kurtosis}
    if contrast is not None:
        measures |= {
            "expected_contrast": expected,
            "tail_mass": tail_mass,
            "histograms": histograms,
        }
    return measures


def random_kurtosis(samples: Floats) -> float:
    """What a unit that has learned nothing would score."""
    directions = unit_rows(normals(0, Stream.SIGNS, _RANDOM_DIRECTIONS, samples.shape[1]))
    return median(projection_measures(directions, samples)["kurtosis"])


def gaussian_expectation(contrast: Objective) -> float:
    """E[G(u)] for a standard normal u, by a midpoint rule fine enough for kinks and jumps."""
    u = (np.arange(-40_000, 40_000) + 0.5) / 4000
    density = np.exp(-u * u / 2)
    with np.errstate(invalid="ignore"):
        return float((contrast.evaluator(np, 0)(u)[0] * density).sum() / density.sum())


def _histogram(values: Array) -> Array:
    """np.histogram's counts, several times faster. Values beyond the edges are left out."""
    lowest, width = float(HISTOGRAM_EDGES[0]), float(HISTOGRAM_EDGES[1] - HISTOGRAM_EDGES[0])
    slots = ((values - lowest) / width + 1).clip(0, len(HISTOGRAM_EDGES)).astype(np.intp)
    return np.bincount(slots, minlength=len(HISTOGRAM_EDGES) + 1)[1:-1]
