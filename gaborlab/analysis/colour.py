"""A colour tile as one colour times one pattern. web/shared/gabor-colour.js is its twin."""

from typing import NamedTuple

import numpy as np

from gaborlab.common.arrays import Array

CHROMATIC = 0.5
"""A unit is chromatic if more than this share of its energy lies off the grey axis."""
GREY_AXIS = np.full(3, 3**-0.5)
OPPONENT_HUES = {"blue–orange": 30, "green–magenta": 120}

# A colour and its pattern can both change sign. No common opponent colour is square to this.
_POSITIVE = np.array([1, 2, 4])


class Separated(NamedTuple):
    patterns: Array
    colours: Array
    """Unit vectors of red, green and blue."""
    chroma: Array
    """The share of each tile's energy that lies off the grey axis."""


def separate(tiles: Array) -> Separated:
    """The leading singular vectors of each tile's pixels × channels matrix."""
    peaks = np.abs(tiles).max(axis=(1, 2, 3), keepdims=True)
    pixels = (tiles / np.where(peaks > 0, peaks, 1)).reshape(len(tiles), tiles.shape[1] ** 2, 3)
    moments = pixels.swapaxes(1, 2) @ pixels
    moments[~moments.any(axis=(1, 2))] = 1
    colours = np.linalg.eigh(moments)[1][..., -1]
    colours *= np.copysign(1, colours @ _POSITIVE)[:, None]
    on_axis = moments @ GREY_AXIS @ GREY_AXIS / np.trace(moments, axis1=1, axis2=2)
    return Separated(np.einsum("kijc,kc->kij", tiles, colours), colours, (1 - on_axis).clip(0, 1))


def hue_of(colours: Array) -> Array:
    """Degrees round the colour circle from red, up to 180, since a unit has both of two ends."""
    red, green, blue = colours.T
    return np.degrees(np.arctan2(3**0.5 * (green - blue), 2 * red - green - blue)) % 180
