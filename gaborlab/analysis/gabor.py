"""Least-squares Gabor fits, many tiles at once. web/shared/gabor.js is its twin."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from gaborlab.analysis.colour import separate
from gaborlab.analysis.gabor_descent import descend
from gaborlab.analysis.gabor_fits import GaborFits
from gaborlab.analysis.gabor_starts import STARTS, starting_points
from gaborlab.analysis.tiles import as_stack
from gaborlab.common.arrays import Array
from gaborlab.common.threads import threads_for_short_calls

_TRIAL_STEPS = 8
_FINAL_STEPS = 40
_PIXELS_AT_ONCE = 2**17
# A tile that varies by less than this, against its peak, holds nothing but float32 rounding.
_FLAT = 1e-6


def fit_gabors(tiles: ArrayLike) -> GaborFits:
    """Fit one square tile, or a stack of them. Colour tiles have a last axis of 3.

    >>> fits = gaborlab.fit_gabors(gaborlab.load_run("ica_M192_logcosh").basis)  # 192 × 16 × 16
    >>> fits.r2.shape, fits.kind.shape
    ((192,), (192,))
    >>> fits = gaborlab.fit_gabors(gaborlab.load_run("colour_ica_M64").basis)  # 64 × 16 × 16 × 3
    >>> fits.colour.shape, fits.chroma.shape
    ((64, 3), (64,))
    """
    stack = as_stack(tiles)
    return _fit_colour(stack) if stack.ndim == 4 else _fit_grey(stack)


def _fit_colour(stack: Array) -> GaborFits:
    """One colour times one Gabor. What a tile has in other colours counts as unexplained."""
    peaks = np.abs(stack).max(axis=(1, 2, 3))
    scaled = stack / np.where(peaks > 0, peaks, 1)[:, None, None, None]
    patterns, colours, chroma = separate(scaled)
    fits = _fit_grey(patterns)
    rest = np.square(scaled).mean(axis=(1, 2)).sum(axis=1) - np.square(patterns).mean(axis=(1, 2))
    errors = (1 - fits.r2) * patterns.var(axis=(1, 2)) + rest
    variances = np.maximum(scaled.var(axis=(1, 2)).sum(axis=1), _FLAT**2)
    r2 = np.where(fits.amplitude > 0, 1 - errors / variances, 0)
    red, green, blue = colours.T
    fits = replace(fits, r2=r2, amplitude=fits.amplitude * peaks)
    return replace(fits, red=red, green=green, blue=blue, chroma=chroma)


def _fit_grey(stack: Array) -> GaborFits:
    count, size, _ = stack.shape
    peaks = np.abs(stack).max(axis=(1, 2))
    scaled = stack / np.where(peaks > 0, peaks, 1)[:, None, None]
    variances = scaled.var(axis=(1, 2))
    varied = np.flatnonzero(variances > _FLAT**2)

    points = np.tile([(size - 1) / 2, (size - 1) / 2, 0, 0, 0, 0, 0, 0], (count, 1))
    r2 = np.zeros(count)
    # Few and equal batches, since each call that a thread makes waits its turn at the interpreter.
    batches = -(-len(varied) * size**2 // _PIXELS_AT_ONCE)
    batches += -batches % 4 * (batches > 1)

    def fit(rows: Array) -> None:
        points[rows], errors = _best_fits(scaled[rows].astype(np.float32))
        r2[rows] = 1 - errors / (variances[rows] * size**2)

    with ThreadPoolExecutor(threads_for_short_calls()) as pool:
        list(pool.map(fit, filter(len, np.array_split(varied, max(1, batches)))))
    return _described(size, r2, points, peaks)


def _best_fits(tiles: Array) -> tuple[Array, Array]:
    """Try each start briefly, and take the most promising one all the way."""
    starts = starting_points(tiles).reshape(-1, 8)
    trials, errors = descend(tiles.repeat(STARTS, axis=0), starts, _TRIAL_STEPS)
    best = errors.reshape(-1, STARTS).argmin(axis=1) + STARTS * np.arange(len(tiles))
    return descend(tiles, trials[best], _FINAL_STEPS)


def _described(size: int, r2: Array, points: Array, peaks: Array) -> GaborFits:
    x, y, angle, frequency, log_across, log_along, even, odd = points.T
    # Half a turn gives the same function, once the odd part changes sign.
    half_turns, angle = np.divmod(angle, np.pi)
    odd = np.where(half_turns % 2, -odd, odd)
    return GaborFits(
        size=size,
        r2=r2,
        x=x,
        y=y,
        orientation=np.degrees(angle),
        frequency=frequency,
        sigma_across=np.exp(log_across),
        sigma_along=np.exp(log_along),
        amplitude=np.hypot(even, odd) * peaks,
        phase=np.arctan2(-odd, even),
    )
