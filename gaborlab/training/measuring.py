"""Makes a run of a bank of filters that was learned elsewhere."""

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
    if array.ndim == 4 and 1 not in array.shape[1:3] and (stack := in_order(array)) is not None:
        return np.asarray(stack)
    if bank.ndim == 3 and bank.shape[1] == bank.shape[2]:
        return bank
    if bank.ndim == 3 and bank.shape[0] == bank.shape[1]:
        return np.moveaxis(bank, -1, 0)
    if bank.ndim == 2 and array.ndim > 2 and bank.shape[0] == bank.shape[1]:
        return bank[None]
    if bank.ndim in (1, 2) and bank.size:
        matrix = np.atleast_2d(bank)
        layouts = [m for m in (matrix, matrix.T) if math.isqrt(m.shape[1]) ** 2 == m.shape[1] > 1]
        if len(layouts) == 2:
            # Neighbouring pixels of a filter are alike in size, and neighbouring filters are not.
            layouts = [rows for rows in layouts if are_patches(np.abs(rows))] or layouts
        if len(layouts) == 1:
            side = math.isqrt(layouts[0].shape[1])
            return layouts[0].reshape(-1, side, side)
        if layouts:
            raise Refusal(
                f"Either the rows or the columns of {path}, of shape {array.shape}, could be the "
                "filters. Save them as filters × side × side."
            )
    raise Refusal(
        f"{path} has shape {array.shape}, which is not that of square filters. "
        "Save them as filters × side × side, with a last axis of 3 for colour."
    )
