"""How receptive fields answer to gratings. web/shared/gabor-tuning.js is its twin."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from gaborlab.analysis.colour import separate
from gaborlab.analysis.tiles import as_stack
from gaborlab.common.arrays import Array, Floats

ORIENTATIONS = np.arange(0, 180, 5)
"""Of the gratings' stripes, in degrees anticlockwise: 90 is vertical."""
UNTUNED = 180
"""The half-width of a curve that never falls far enough to have one."""

# Ringach, Shapley and Hawken (2002) smooth with a Hann window of this half-width at half height.
_SMOOTHING_DEGREES = 13.5
_PIXELS_IN_CACHE = 2**14


@dataclass(frozen=True, eq=False)
class Tuning:
    """Responses to gratings of the best phase. Each array has one value, or row, for each tile."""

    peak_frequency: Floats
    """Of the grating with the strongest response, in cycles a pixel; 0 for a blob."""
    curves: Floats
    """The responses at that frequency to each of `ORIENTATIONS`, as shares of the strongest."""
    uniform: Floats
    """The response to a uniform field, on the same scale."""

    @property
    def orientation(self) -> Array:
        return ORIENTATIONS[self.curves.argmax(axis=1)]

    @property
    def circular_variance(self) -> Floats:
        """0 for a response to one orientation alone, and 1 for the same response to all."""
        return circular_variance(self.curves)

    @property
    def half_width(self) -> Floats:
        """Degrees from the smoothed curve's peak to 1/√2 of it, as the mean of the two sides."""
        apart = (ORIENTATIONS[:, None] - ORIENTATIONS + 90) % 180 - 90
        window = 1 + np.cos(np.pi * np.clip(apart / (2 * _SMOOTHING_DEGREES), -1, 1))
        smooth = self.curves @ window
        steps, peak = np.arange(len(ORIENTATIONS)), smooth.argmax(axis=1)[:, None]
        sides = [np.take_along_axis(smooth, (peak + s) % len(steps), 1) for s in (steps, -steps)]
        return np.asarray((_fall(sides[0]) + _fall(sides[1])) / 2, np.float32)


def measure_tuning(tiles: ArrayLike) -> Tuning:
    """Probe one square receptive field, or a stack of them, with gratings of its own colour.

    >>> tuning = gaborlab.measure_tuning(gaborlab.load_run("ica_M192_logcosh").filters)
    >>> tuning.curves.shape, tuning.half_width.shape
    ((192, 36), (192,))
    """
    stack = as_stack(tiles)
    stack = separate(stack).patterns if stack.ndim == 4 else stack
    peaks = np.abs(stack).max(axis=(1, 2), keepdims=True)
    return tuning_of((stack / np.where(peaks > 0, peaks, 1)).astype(np.float32))


def tuning_of(tiles: Floats) -> Tuning:
    count, size, _ = tiles.shape
    frequency = np.empty(count, np.float32)
    curves = np.empty((count, len(ORIENTATIONS)), np.float32)
    batch = max(1, _PIXELS_IN_CACHE // size**2)
    for first in range(0, count, batch):
        part = slice(first, first + batch)
        frequency[part] = _peak_frequency(tiles[part])
        curves[part] = _responses(tiles[part], frequency[part])
    # A blank tile answers to every grating alike.
    curves[~curves.any(axis=1)] = 1
    strongest = curves.max(axis=1)
    return Tuning(frequency, curves / strongest[:, None], abs(tiles.sum(axis=(1, 2))) / strongest)


def circular_variance(curves: Floats) -> Floats:
    pull = np.abs(curves @ np.exp(2j * np.radians(ORIENTATIONS)))
    return np.asarray(1 - pull / curves.sum(axis=1), np.float32)


def _peak_frequency(tiles: Floats) -> Array:
    """The top of the spectrum on a grid twice as fine as the tile's own, moved to a parabola's."""
    count, size, _ = tiles.shape
    # One step past each end, so that every candidate has neighbours.
    down, right = np.arange(-1, size + 2), np.arange(-size - 1, size + 2)
    wave = (-1j * np.pi / size * np.arange(size)).astype(np.complex64)
    rows = tiles.reshape(-1, size) @ np.exp(np.outer(wave, right.astype(np.float32)))
    spectra = np.abs(
        np.exp(np.outer(down.astype(np.float32), wave)) @ rows.reshape(count, size, -1)
    )
    top = spectra[:, 1:-1, 1:-1].reshape(count, -1).argmax(axis=1)
    tile, (row, column) = np.arange(count), np.add(np.divmod(top, len(right) - 2), 1)

    def offset(before: Array, after: Array) -> Array:
        bend = 2 * spectra[tile, row, column] - before - after
        return (after - before) / (2 * bend + 1e-4)

    y = down[row] + offset(spectra[tile, row - 1, column], spectra[tile, row + 1, column])
    x = right[column] + offset(spectra[tile, row, column - 1], spectra[tile, row, column + 1])
    return np.where(tiles.any(axis=(1, 2)), np.hypot(x, y) / (2 * size), 0)


def _responses(tiles: Floats, frequency: Floats) -> Array:
    angles = np.radians(ORIENTATIONS, dtype=np.float32)
    turns = (2 * np.pi * np.outer(frequency, np.arange(tiles.shape[-1]))).astype(np.float32)
    right, down = turns[..., None] * np.sin(angles), turns[..., None] * np.cos(angles)
    even, odd, cos, sin = tiles @ np.cos(right), tiles @ np.sin(right), np.cos(down), np.sin(down)
    return np.hypot((even * cos - odd * sin).sum(axis=1), (even * sin + odd * cos).sum(axis=1))


def _fall(curves: Array) -> Array:
    """How far each curve runs, from its peak in the first column, before it falls to 1/√2."""
    excess = curves / curves[:, :1] - 0.5**0.5
    rows, after = np.arange(len(curves)), (excess < 0).argmax(axis=1)
    above, below = excess[rows, after - 1], excess[rows, after]
    between = above / np.where(after > 0, above - below, 1)
    return np.where(after > 0, (after - 1 + between) * ORIENTATIONS[1], UNTUNED)
