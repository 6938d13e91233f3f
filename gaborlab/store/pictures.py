"""Draws tiles as a sheet, and a run's checkpoints as a time-lapse."""

import io
import math
from typing import TYPE_CHECKING

import numpy as np

from gaborlab.common.arrays import Array, Floats
from gaborlab.common.refusal import Refusal

if TYPE_CHECKING:
    from PIL.Image import Image

_TILE_PIXELS = 64
_GAP = 4
_PAPER = 255
_FRAME_SHRINK = 2
# Fewer levels are not seen in motion, and take a third off the file.
_FRAME_STEP = 8
_FRAME_MS, _LAST_FRAME_MS = 80, 2000


def sheet(tiles: Floats, columns: int | None = None, shrink: int = 1) -> Array:
    """Grey or RGB bytes of the tiles in rows, each at its own scale, with mid-grey for zero."""
    count, size, _, *channels = tiles.shape
    tiles = tiles.reshape(count, size, size, math.prod(channels))
    peaks = np.abs(tiles).max(axis=(1, 2, 3), keepdims=True)
    levels = np.rint(127.5 + 127.5 * (tiles / np.where(peaks > 0, peaks, 1))).astype(np.uint8)
    zoom, gap = max(1, _TILE_PIXELS // shrink // size), _GAP // shrink
    columns = columns or math.ceil(math.sqrt(count))
    rows = math.ceil(count / columns)
    padding = ((0, rows * columns - count), (gap, 0), (gap, 0), (0, 0))
    cells = np.pad(levels.repeat(zoom, 1).repeat(zoom, 2), padding, constant_values=_PAPER)
    side = cells.shape[1]
    grid = cells.reshape(rows, columns, side, -1).swapaxes(1, 2).reshape(rows * side, -1, *channels)
    return np.pad(grid, [(0, gap)] * 2 + [(0, 0)] * len(channels), constant_values=_PAPER)


def sheet_image(basis: Floats, patch_shape: tuple[int, ...] | None, shrink: int = 1) -> "Image":
    from PIL import Image

    if not patch_shape:
        raise Refusal("The samples were not square patches, so there are no tiles to draw.")
    return Image.fromarray(sheet(basis.reshape(-1, *patch_shape), shrink=shrink))


def time_lapse(history: Floats, patch_shape: tuple[int, ...] | None) -> bytes:
    """A GIF with a sheet for each checkpoint, which rests on the last."""
    from PIL import Image

    frames = [sheet_image(basis, patch_shape, _FRAME_SHRINK) for basis in history]
    if frames[0].mode == "L":
        frames = [each.point(lambda v: round(v / _FRAME_STEP) * _FRAME_STEP) for each in frames]
    else:
        # One palette for all, with a place left for "as it was".
        some = Image.fromarray(np.vstack([np.asarray(each) for each in frames[::-10]]))
        palette = some.quantize(255, Image.Quantize.FASTOCTREE)
        frames = [each.quantize(palette=palette, dither=Image.Dither.NONE) for each in frames]
    durations = [_FRAME_MS] * (len(frames) - 1) + [_LAST_FRAME_MS]
    file = io.BytesIO()
    frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0)
    return file.getvalue()
