"""Checks the tiles that users hand in to be measured."""

import numpy as np
from numpy.typing import ArrayLike

from gaborlab.common.arrays import Array
from gaborlab.common.refusal import Refusal


def as_stack(tiles: ArrayLike) -> Array:
    stack = np.asarray(tiles, np.float64)
    if stack.ndim not in (2, 3) or stack.shape[-1] != stack.shape[-2] or not stack.shape[-1]:
        raise Refusal(
            f"Tiles must be size × size or count × size × size, but their shape is {stack.shape}."
        )
    stack = stack.reshape(-1, *stack.shape[-2:])
    broken = np.flatnonzero(~np.isfinite(stack).all(axis=(1, 2)))
    if len(broken):
        raise Refusal(f"Tile {broken[0]} holds NaN or infinity.")
    return stack
