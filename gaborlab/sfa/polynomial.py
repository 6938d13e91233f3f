"""The polynomial expansion."""

from math import comb

import numpy as np

from gaborlab.common.arrays import Floats


def count_monomials(channels: int, degree: int) -> int:
    return comb(channels + degree, degree) - 1


def monomials(z: Floats, degree: int) -> Floats:
    """Every product of 1 to `degree` rows of z, by degree and then in dictionary order."""
    channels = len(z)
    expanded = np.empty((count_monomials(channels, degree), z.shape[1]))
    expanded[:channels] = z
    # Where the last degree's monomials in channel i and later ones begin, and where they all end.
    firsts, end = list(range(channels)), channels
    for _ in range(degree - 1):
        row = end
        for channel, first in enumerate(firsts):
            count = end - first
            np.multiply(expanded[channel], expanded[first:end], out=expanded[row : row + count])
            firsts[channel] = row
            row += count
        end = row
    return expanded
