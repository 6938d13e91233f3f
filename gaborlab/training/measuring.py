"""Makes a run of a bank of filters that was learned elsewhere."""

import logging
import math
from pathlib import Path

import numpy as np

from gaborlab.analysis.tiles import in_order
from gaborlab.common.arrays import Floats
from gaborlab.common.refusal import Refusal
from gaborlab.data.flattened import are_patches
from gaborlab.data.samples import as_numbers, as_samples, read_array
from gaborlab.data.whitening import Space
from gaborlab.store import Record, Run
from gaborlab.training.analyse import analyse
from gaborlab.training.job import describe
from gaborlab.training.result import Training
from gaborlab.training.rows import Rows

_LARGEST_SIDE = 64
_LARGEST_VALUE = 1e30


def measure_file(path: Path) -> Run:
    """Its filters stay in their order, and are also the run's basis functions."""
    tiles = _as_tiles(as_numbers(read_array(path, ("basis", "filters")), str(path)), path)
    count, side = tiles.shape[:2]
    rows = Rows(path.name, as_samples(tiles.reshape(count, -1), str(path)), tiles.shape[1:])
    if not 2 <= side <= _LARGEST_SIDE:
        raise Refusal(f"{path} holds filters of side {side}; it must be 2 to {_LARGEST_SIDE}.")
    if not 1 / _LARGEST_VALUE < np.abs(tiles).max() < _LARGEST_VALUE:
        raise Refusal(f"The filters in {path} are all zero, or on a scale beyond 1e±30.")
    images = describe(rows, str(path.resolve()))
    record = Record(path.stem, "measured", {"patch_size": side}, rows.patch_shape, images=images)
    training = Training(np.zeros(1, int), rows.values[None].astype(np.float32))
    return analyse(record, training, Space.of_pixels(rows.values.shape[1]), None, "training")


def _as_tiles(array: Floats, path: Path) -> Floats:
    """From any of the layouts that NumPy, PyTorch, Keras and MATLAB code keep filters in."""
    bank = array.squeeze()
    if not bank.size:
        raise Refusal(f"{path} holds no filters.")
    if array.ndim == 4 and 1 not in array.shape[1:3] and (stack := in_order(array)) is not None:
        return np.asarray(stack)
    if bank.ndim == 2 and array.ndim > 2:
        layouts = [bank[None]]
    elif bank.ndim == 3:
        layouts = [bank, np.moveaxis(bank, -1, 0)]
    else:
        matrices = [np.atleast_2d(bank), np.atleast_2d(bank).T] if bank.ndim < 3 else []
        sides = [(rows, math.isqrt(rows.shape[1])) for rows in matrices]
        layouts = [rows.reshape(-1, s, s) for rows, s in sides if s * s == rows.shape[1] > 1]
    if not (layouts := [tiles for tiles in layouts if tiles.shape[1] == tiles.shape[2]]):
        raise Refusal(
            f"{path} has shape {array.shape}, which is not that of square filters. "
            "Save them as filters × side × side, with a last axis of 3 for colour."
        )
    # Neighbouring pixels of a filter are alike in size, and neighbouring filters are not.
    likely = [tiles for tiles in layouts if are_patches(np.abs(tiles.reshape(len(tiles), -1)))]
    if len(layouts) > 1 and len(likely) != 1:
        note = "%s: either its first or its last axis could count the filters. Taking the first."
        logging.getLogger("gaborlab").warning(note, path)
    return (likely or layouts)[0]
