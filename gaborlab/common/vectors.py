"""Lengths, directions and rounding of arrays whose rows may be zero or enormous."""

import numpy as np

from gaborlab.common.arrays import Array

_HALF_PRECISION_BITS = 11


def row_lengths(vectors: Array) -> Array:
    # In float64, because the last checkpoint of a diverging run overflows float32 when squared.
    return np.sqrt(np.einsum("...i,...i", vectors, vectors, dtype=np.float64))


def unit_rows(vectors: Array) -> Array:
    """Each row at length one, in float32. Zero rows stay zero."""
    lengths = row_lengths(vectors)[..., None]
    directions = np.empty(vectors.shape, np.float32)
    return np.divide(vectors, np.where(lengths > 0, lengths, 1), out=directions)


def to_three_digits(values: Array) -> Array:
    """Float32 values with the precision of float16, so that most can be stored in two bytes."""
    mantissas, exponents = np.frexp(values)
    rounded = np.ldexp(
        np.rint(mantissas * 2**_HALF_PRECISION_BITS), exponents - _HALF_PRECISION_BITS
    )
    largest = np.finfo(np.float32).max
    return rounded.clip(-largest, largest).astype(np.float32)
