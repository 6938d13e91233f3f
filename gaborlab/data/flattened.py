"""Tells, from their values, whether the rows of a matrix are samples, or flattened patches."""

import math

import numpy as np

from gaborlab.common.arrays import Array, Floats

_MOST_VALUES = 2**18
_FEWEST_ROWS = 16
_SMALLEST_SIDE = 4
# Neighbouring pixels of natural images differ 0.3 to 0.8 times as much as distant ones.
_NEAR = 0.85
_UNRELATED = 0.1
_TALL = 4


def are_patches(rows: Array) -> bool:
    """Whether each row is a square picture, grey or RGB, whose values are thus in one unit."""
    return _are_grey_patches(rows) or (rows.shape[1] % 3 == 0 and _are_grey_patches(rows[:, 1::3]))


def _are_grey_patches(rows: Array) -> bool:
    side = math.isqrt(rows.shape[1])
    if side**2 != rows.shape[1] or side < _SMALLEST_SIDE:
        return False
    some = _centred(rows[:: max(len(rows) // _rows_to_look_at(rows), 1)])
    spreads = some.std(axis=0)
    # Either view alone can be fooled by columns in different units.
    return _neighbours_are_alike(some, side) and _neighbours_are_alike(
        some / np.where(spreads > 0, spreads, 1), side
    )


def are_samples(rows: Array) -> bool:
    """Whether the rows are separate samples, and not the lines of one picture."""
    some = _centred(rows[: _rows_to_look_at(rows)])
    are_unrelated = np.vdot(some[1:], some[:-1]) < _UNRELATED * np.vdot(some, some)
    is_tall = len(rows) > _TALL * rows.shape[1]
    return bool(is_tall + are_unrelated.item() + are_patches(rows) >= 2)


def _neighbours_are_alike(rows: Floats, side: int) -> bool:
    beside, below, distant = (
        np.abs(rows - np.roll(rows, shift, axis=1)).mean() for shift in (1, side, side // 2)
    )
    return bool(max(beside, below) < _NEAR * distant)


def _rows_to_look_at(rows: Array) -> int:
    return max(_MOST_VALUES // int(rows.shape[1]), _FEWEST_ROWS)


def _centred(rows: Array) -> Floats:
    finite = np.nan_to_num(np.asarray(rows, np.float64), posinf=0, neginf=0)
    finite /= np.abs(finite).max() or 1
    finite -= finite.mean(axis=0)
    return finite
