"""Where a Gabor fit starts: the strongest wave under each of a few Gaussian windows."""

import numpy as np

from gaborlab.common.arrays import Array

STARTS = 5
"""One under a wide window, and the rest under the best of the narrow ones."""

# The width of each kind of window as a share of the tile, and how many span the tile.
_WIDE = (0.35, 1)
_NARROW = (0.14, 4)


def starting_points(tiles: Array) -> Array:
    """Tiles × STARTS × 8, laid out as `descend` takes them."""
    wide = _strongest_waves(tiles, *_WIDE, count=1)
    return np.concatenate([wide, _strongest_waves(tiles, *_NARROW, count=STARTS - 1)], axis=1)


def _strongest_waves(tiles: Array, width: float, across: int, count: int) -> Array:
    size = tiles.shape[-1]
    sigma = width * size
    centres = (np.arange(across) + 0.5) * size / across - 0.5
    # The grid avoids zero frequency, where a wave has no direction to descend from.
    spacing = max(1 / (2 * size), 1 / (8 * sigma))
    positive = (np.arange(np.ceil(0.5 / spacing)) + 0.5) * spacing
    signed = np.concatenate([positive, -positive])

    def waves(frequencies: Array) -> Array:
        offsets = np.arange(size) - centres[:, None, None]
        window = np.exp(-0.5 * (offsets / sigma) ** 2)
        window /= np.linalg.norm(window, axis=-1, keepdims=True)
        windowed = window * np.exp(2j * np.pi * frequencies[:, None] * offsets)
        return windowed.reshape(-1, size).astype(np.complex64)

    spectra = waves(positive) @ (tiles @ waves(signed).T)
    spectra = spectra.reshape(len(tiles), across, len(positive), across, len(signed))
    spectra = spectra.swapaxes(2, 3).reshape(len(tiles), across**2, -1)
    peaks = np.abs(spectra).argmax(axis=2)
    heights = np.take_along_axis(spectra, peaks[..., None], axis=2)[..., 0]
    windows = np.argsort(-np.abs(heights), axis=1, kind="stable")[:, :count]

    row, column = np.divmod(windows, across)
    down, right = np.divmod(np.take_along_axis(peaks, windows, axis=1), len(signed))
    amplitude = np.take_along_axis(heights, windows, axis=1) / (np.sqrt(np.pi) * sigma)
    angle = np.arctan2(signed[right], positive[down])
    frequency = np.hypot(signed[right], positive[down])
    log_sigma = np.full(windows.shape, np.log(sigma))
    shape = [centres[column], centres[row], angle, frequency, log_sigma, log_sigma]
    return np.stack([*shape, amplitude.real, amplitude.imag], axis=-1)
