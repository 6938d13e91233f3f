"""Brings images that were saved on different scales to one, so that none drowns the others."""

from typing import NamedTuple

import numpy as np

from gaborlab.common.arrays import Floats
from gaborlab.data.grey import white_level

_USUAL_WHITES = tuple(2**bits - 1 for bits in (8, 10, 12, 14, 16))
# Exposures in one set shade into each other. Twelve bits beside sixteen leave a gap of 16.
_GAP = 8


class Batch(NamedTuple):
    """Images that were saved together, in one type."""

    images: list[Floats]
    saved_as: np.dtype[np.generic]
    notes: list[str]


def on_one_scale(batches: list[Batch], peaks: list[float]) -> list[Batch]:
    """`peaks` are the batches' largest magnitudes. A set with one scale is left as it is."""
    nominal = [255 if b.saved_as.kind == "b" else white_level(b.saved_as) for b in batches]
    groups: list[list[int]] = []
    last = (0, 0.0)
    for white, peak, index in sorted(zip(nominal, peaks, range(len(batches)), strict=True)):
        # Bytes have only one scale, and so have floats up to 1: a faint picture is merely dark.
        level = 1.0 if white == 255 else max(white * peak, 1)
        if white != last[0] or level > _GAP * last[1]:
            groups.append([])
        groups[-1].append(index)
        last = white, level
    batches = batches.copy()
    for group in groups if len(groups) > 1 else []:
        white = nominal[group[-1]]
        true_white = white if white == 255 else _white_for(white * peaks[group[-1]])
        for index in group if true_white != white else []:
            images, saved_as, notes = batches[index]
            scaled = [image * np.float32(white / true_white) for image in images]
            note = f"took {true_white:.6g} for white where that was the scale"
            batches[index] = Batch(scaled, saved_as, [*notes, note])
    return batches


def _white_for(peak: float) -> float:
    if peak == 0 or 0.25 <= peak <= 2:
        return 1
    # Resampling overshoots white a little.
    return next((white for white in _USUAL_WHITES if white / 5 < peak < 1.1 * white), peak)
