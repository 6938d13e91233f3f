"""Chooses and rounds keyframes, as few and as coarse as the promised fidelity allows."""

from collections.abc import Sequence

import numpy as np

from gaborlab.common.arrays import Array, Floats
from gaborlab.common.vectors import row_lengths, to_three_digits, unit_rows
from gaborlab.store.keyframes import Keyframes

# Errors are sines of the angle to the true vector. The promises, cosines of 0.98 and 0.999, are
# sines of 0.199 and 0.0447; the rest is left for the rounding of the axes.
SHOWN_ERROR = 0.19
FINAL_ERROR = 0.036

# A keyframe that is interpolated from must leave some of the error for the bend of the path.
_KEY_ERROR = 0.125
_STILL = 1e-5
_SHRINK = 0.88


def keyframes_of(
    vectors: Floats, views: Sequence[Floats], final_error: float = FINAL_ERROR
) -> Keyframes:
    """Approximate T × K × M vectors. Each view is M weights, under which the error is bounded."""
    weights = np.stack([view / view.max() for view in views]).astype(np.float32)
    directions, lengths = unit_rows(vectors), to_three_digits(row_lengths(vectors))
    keys = _choose_keys(directions, lengths, weights)
    carry, step = np.zeros((2, *keys.shape), np.float32)
    codes = np.zeros(vectors.shape, np.int32)

    def gathered(units: Array) -> Keyframes:
        ranks, times = np.nonzero(keys[:, units].T)
        at = (times, units[ranks])
        counts = keys[:, units].sum(axis=0)
        return Keyframes(len(keys), counts, times, carry[at], step[at], lengths[at], codes[at])

    # The choice only estimates what rounding adds, so check each unit, and add keys until it holds.
    everyone = units = np.arange(keys.shape[1])
    while len(units):
        allowed = _allowed_errors(keys[:, units], final_error)
        previous = np.zeros(vectors.shape[1:], np.float32)
        for time, errors in enumerate(allowed):
            due = keys[time, units]
            at = (time, units[due])
            carry[at], step[at], codes[at], previous[at[1]] = _round(
                directions[at], previous[at[1]], weights, errors[due]
            )
        decoded = gathered(units)
        excess = np.stack(
            [_errors(decoded[time], row[units], weights) for time, row in enumerate(directions)]
        )
        excess = (excess - SHOWN_ERROR) * ~keys[:, units]
        keys[:, units] |= _local_peaks(excess) & (excess > 0)
        units = units[(excess > 0).any(axis=0)]
    return gathered(everyone)


def _choose_keys(directions: Array, lengths: Array, weights: Array) -> Array:
    """T × K flags, from a unit's first sight until it is still, as far apart as they can be."""
    count, units, _ = directions.shape
    everyone, times = np.arange(units), np.arange(count)
    moved = (np.abs(directions - directions[-1]).max(axis=2) > _STILL) | (lengths != lengths[-1])
    last = (moved * (times[:, None] + 1)).max(axis=0)
    start = np.minimum(directions.any(axis=2).argmax(axis=0), last)
    keys = np.zeros((count, units), bool)
    keys[start, everyone] = keys[last, everyone] = True

    seen = (np.swapaxes(directions * weight, 0, 1) for weight in weights)
    grams = np.stack([paths @ paths.swapaxes(1, 2) for paths in seen])
    squares = np.einsum("vktt->vkt", grams)
    for end in range(2, count):
        live = everyone[(start < end - 1) & (end <= last)]
        if not len(live):
            continue
        first = start[live]
        between = slice(first.min() + 1, end)
        late = ((times[between] - first[:, None]) / (end - first[:, None])).astype(np.float32)
        early = 1 - late
        dots = early * grams[:, live, first, between] + late * grams[:, live, end, between]
        chord = early**2 * squares[:, live, first, None] + late**2 * squares[:, live, end, None]
        chord += 2 * early * late * grams[:, live, first, end, None]
        least = 1 - SHOWN_ERROR**2 + _KEY_ERROR**2 * (early**2 + late**2)
        strays = dots * np.abs(dots) < least * chord * squares[:, live, between]
        broken = live[(strays & (late > 0)).any(axis=(0, 2))]
        keys[end - 1, broken], start[broken] = True, end - 1
    return keys


def _allowed_errors(keys: Array, final_error: float) -> Array:
    padded = np.pad(keys, ((1, 1), (0, 0)), constant_values=True)
    allowed = np.where(padded[:-2] & padded[2:], SHOWN_ERROR, _KEY_ERROR)
    allowed[len(keys) - 1 - keys[::-1].argmax(axis=0), np.arange(keys.shape[1])] = final_error
    return allowed


def _round(targets: Array, previous: Array, weights: Array, allowed: Array) -> tuple[Array, ...]:
    """The carry, the coarsest step that is close enough, its codes, and what they decode to."""
    carry = np.rint(np.einsum("km,km->k", targets, previous) * 16) / 16
    carried = carry[:, None] * previous
    news = targets - carried
    # Rounding to a step s adds s²/12 to each coordinate's variance; start a little above that.
    step = (allowed * np.sqrt(12 / targets.shape[1]) / _SHRINK).astype(np.float32)
    codes, decoded = np.empty((2, *targets.shape), np.float32)
    rows = np.arange(len(targets))
    while len(rows):
        codes[rows] = np.rint(news[rows] / step[rows, None])
        decoded[rows] = carried[rows] + codes[rows] * step[rows, None]
        rows = rows[_errors(decoded[rows], targets[rows], weights) > allowed[rows]]
        step[rows] *= _SHRINK
    return carry, step, codes, decoded


def _errors(decoded: Array, true: Array, weights: Array) -> Array:
    """For each row, the largest sine of the angle in any view: 1 if only one of the two is zero."""
    decoded = unit_rows(decoded)
    squared = np.square(weights).T
    dots = (decoded * true) @ squared
    ours, theirs = np.square(decoded) @ squared, np.square(true) @ squared
    both = ours.astype(float) * theirs
    cosines = np.where(both > 0, dots / np.sqrt(np.where(both > 0, both, 1)), ours == theirs)
    return np.sqrt(1 - cosines.min(axis=1).clip(0, 1) ** 2)


def _local_peaks(values: Array) -> Array:
    padded = np.pad(values, ((1, 1), (0, 0)))
    return (values >= padded[:-2]) & (values >= padded[2:])
