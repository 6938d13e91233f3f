"""Checks the tiles that users hand in to be measured."""

import numpy as np
from numpy.typing import ArrayLike

from gaborlab.common.arrays import Array
from gaborlab.common.refusal import Refusal


def as_stack(tiles: ArrayLike) -> Array:
    """count × size × size, with a further axis of 3 if the tiles are in colour."""
    given = np.asarray(tiles, np.float64)
    stack = in_order(given)
    if stack is None:
        raise Refusal(
            "Tiles must be size × size or count × size × size, with a last axis of 3 for colour, "
            f"but their shape is {given.shape}."
        )
    broken = np.flatnonzero(~np.isfinite(stack).all(axis=tuple(range(1, stack.ndim))))
    if len(broken):
        raise Refusal(f"Tile {broken[0]} holds NaN or infinity.")
    return stack


def in_order(array: Array) -> Array | None:
    """Our own order of axes is tried first, then PyTorch's, then that of Keras."""
    readings = [array, array[None]]
    if array.ndim == 4:
        readings += [np.moveaxis(array, 1, -1), np.moveaxis(array, -1, 0)]
    for stack in readings:
        if (
            stack.ndim > 2
            and stack.shape[1] == stack.shape[2] > 0
            and stack.shape[3:] in ((), (3,))
        ):
            return stack
    return None
