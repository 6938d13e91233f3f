"""The counter-based generator that Python, JavaScript and WGSL share.

Each number is a hash of (seed, stream, counter) in 32-bit arithmetic, so any of them can be had
without the ones before it, and a seed means the same run everywhere. Stored runs and links depend
on these exact values.
"""

from enum import IntEnum

import numpy as np

from gaborlab.common.arrays import Array, Namespace


class Stream(IntEnum):
    PATCHES = 1
    STARTS = 2
    BATCHES = 3
    SIGNS = 4
    HELD_OUT = 5


def bits(seed: Array, stream: Stream, counters: Array, xp: Namespace = np) -> Array:
    """Uniform 32-bit words, one for each counter."""
    # A one-element array, because NumPy warns when scalars wrap around.
    key = _mix(_mix(xp.asarray(seed, dtype=xp.uint32).reshape(1)) + xp.uint32(stream))
    return _mix(_mix(xp.asarray(counters).astype(xp.uint32) + key) ^ key)


def integers(
    seed: Array, stream: Stream, counters: Array, bound: Array, xp: Namespace = np
) -> Array:
    """Whole numbers from 0 up to `bound`, which is excluded and under 2³¹."""
    return (bits(seed, stream, counters, xp) % xp.uint32(bound)).astype(xp.int32)


def normals(seed: int, stream: Stream, rows: int, columns: int) -> Array:
    """A float64 matrix of standard normals. Entry i, in row order, uses counters 2i and 2i + 1."""
    uniform = (bits(seed, stream, np.arange(2 * rows * columns)) + 0.5) / 2**32
    radius = np.sqrt(-2 * np.log(uniform[0::2]))
    return (radius * np.cos(2 * np.pi * uniform[1::2])).reshape(rows, columns)


def random_directions(seed: int, count: int, dims: int) -> Array:
    """The starts of a run: `count` float32 rows, uniform on the unit sphere."""
    rows = normals(seed, Stream.STARTS, count, dims)
    return (rows / np.linalg.norm(rows, axis=1, keepdims=True)).astype(np.float32)


def _mix(word: Array) -> Array:
    """A bijection on 32-bit words, with the constants of Wellons's lowbias32."""
    word = (word ^ (word >> 16)) * np.uint32(0x7FEB352D)
    word = (word ^ (word >> 15)) * np.uint32(0x846CA68B)
    return word ^ (word >> 16)
