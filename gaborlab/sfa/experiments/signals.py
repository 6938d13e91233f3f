"""The signals that the experiments and the tests are made of."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from gaborlab.common.arrays import Floats
from gaborlab.sfa.stage import eta_of

SOURCE_WIDTHS = (10, 40)


def standardised(values: Floats) -> Floats:
    return np.asarray((values - values.mean(axis=0)) / values.std(axis=0))


def low_pass(random: np.random.Generator, length: int, width: float) -> Floats:
    """Standardised white noise that was smoothed by a Gaussian of this standard deviation."""
    return standardised(gaussian_filter1d(random.normal(size=length), width, mode="wrap"))


def correlations(first: Floats, second: Floats) -> Floats:
    """|r| of each column of `first` with each column of `second`. Either may be one column."""
    return np.asarray(np.abs(standardised(first).T @ standardised(second)) / len(first))


def hidden_sine(samples: int = 4096) -> tuple[Floats, Floats]:
    """Wiskott and Sejnowski's Figure 2: t, and a signal in which x₁ − x₂² = sin t."""
    t = 2 * np.pi * np.arange(samples) / samples
    return t, np.column_stack([np.sin(t) + np.cos(11 * t) ** 2, np.cos(11 * t)])


def hidden_noise(seed: int, length: int = 8192) -> tuple[Floats, Floats]:
    """Their Example 3: a slow source, and a signal from which no polynomial gets it exactly."""
    random = np.random.default_rng(seed)
    fast, slow = (low_pass(random, length, width) for width in SOURCE_WIDTHS)
    return slow, np.column_stack([fast, np.sin(2 * fast) + slow / 2])


def delta(values: Floats) -> Floats:
    """Δ of each column, once it is standardised. Three axes are sequences × time × columns."""
    samples = (0, 1) if values.ndim == 3 else (0,)
    steps = np.diff(values, axis=samples[-1])
    return np.asarray(np.square(steps).mean(axis=samples) / values.var(axis=samples))


def eta(values: Floats) -> Floats:
    return np.asarray(eta_of(delta(values), len(values)))
