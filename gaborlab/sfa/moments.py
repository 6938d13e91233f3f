"""The two matrices that slow feature analysis needs, summed block by block."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gaborlab.common.arrays import Floats
from gaborlab.sfa.signal import Signal, block_length


@dataclass(frozen=True, eq=False)
class Moments:
    mean: Floats
    covariance: Floats
    """C, over the samples."""
    change: Floats
    """Ḋ, the mean outer product of the unit-step differences."""


def accumulate(signal: Signal, features: Callable[[Floats], Floats], width: int) -> Moments:
    """`features` turns rows into a new array of `width` × time, of modest mean.

    For two consecutive samples, aaᵀ + bbᵀ = ½[(a + b)(a + b)ᵀ + (b − a)(b − a)ᵀ]. So every other
    difference serves both matrices, and three half-length products do the work of four.
    """
    total = np.zeros(width)
    sums, within, between = np.zeros((3, width, width))
    for span in signal.spans(block_length(width)):
        # One row more than the block, for the step that leads out of it.
        rows = signal.read(slice(span.start, min(span.stop + 1, signal.length)))
        even, odd = features(rows[0::2]), features(rows[1::2])
        pairs, links = odd.shape[1], even.shape[1] - 1
        inside = slice(*signal.ends.searchsorted([span.start + 1, span.start + len(rows)]))
        joins = signal.ends[inside] - span.start - 1

        steps = even[:, 1:] - odd[:, :links]
        steps[:, joins[joins % 2 == 1] // 2] = 0
        between += steps @ steps.T

        steps = odd - even[:, :pairs]
        if len(broken := joins[joins % 2 == 0] // 2):
            jumps = steps[:, broken]
            sums += jumps @ jumps.T
            steps[:, broken] = 0
        within += steps @ steps.T

        odd += even[:, :pairs]
        sums += odd @ odd.T
        total += odd.sum(axis=1)
        if (span.stop - span.start) % 2:
            sums += 2 * np.outer(even[:, -1], even[:, -1])
            total += even[:, -1]
    mean = total / signal.length
    covariance = (sums + within) / (2 * signal.length) - np.outer(mean, mean)
    return Moments(mean, covariance, (within + between) / signal.steps)
