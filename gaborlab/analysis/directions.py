"""When units settle, and how many distinct directions they point in."""

import numpy as np

from gaborlab.common.arrays import Array

SAME_DIRECTION = 0.9
"""The |cos| from which two vectors count as one direction."""


def settle(directions: Array) -> tuple[Array, Array]:
    """From T × K × M unit vectors: each unit's settling checkpoint, and the units in that order.

    A unit that ends as zero never settles: its checkpoint is T.
    """
    count, units, _ = directions.shape
    likeness = np.abs(np.einsum("tkm,km->tk", directions, directions[-1]))
    settled = ((likeness < SAME_DIRECTION) * np.arange(1, count + 1)[:, None]).max(axis=0)
    # Of units that settle at one checkpoint, the one that was closer before it got there first.
    just_before = likeness[np.maximum(settled - 1, 0), np.arange(units)]
    return settled, np.lexsort((-just_before, settled))


def leaders(directions: Array) -> Array:
    """Greedy clusters of K unit vectors: the first unit left over takes all those like it.

    Returns the leader of each unit's cluster, or −1 for a zero vector.
    """
    alike = np.abs(directions @ directions.T) >= SAME_DIRECTION
    neighbours = alike.sum(axis=1)
    leader = np.where(neighbours == 1, np.arange(len(directions)), -1)
    for unit in np.flatnonzero(neighbours > 1):
        if leader[unit] < 0:
            leader[alike[unit] & (leader < 0)] = unit
    return leader


def count_distinct(directions: Array) -> int:
    return int((leaders(directions) == np.arange(len(directions))).sum())


def cluster_labels(directions: Array) -> Array:
    """Each unit's cluster, numbered from the largest; −1 for a zero vector."""
    leader = leaders(directions)
    sizes = np.bincount(leader[leader >= 0], minlength=len(leader))
    ranks = np.argsort(np.argsort(-sizes, kind="stable"))
    return np.where(leader >= 0, ranks[leader], -1)
