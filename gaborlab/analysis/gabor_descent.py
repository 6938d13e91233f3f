"""Levenberg–Marquardt descent on the squared error of many Gabor functions at once.

A point is (x, y, angle, frequency, log σ_across, log σ_along, even, odd). The last two are the
amplitudes of the cosine and the sine, in which the function is linear.
"""

import numpy as np

from gaborlab.common.arrays import Array

_FIRST_DAMPING = 0.03
_LEAST_DAMPING = 1e-5
_TOLERANCE = 1e-4
"""A fit is done when a step removes less than this share of its error."""
_PIXELS_IN_CACHE = 2**16


def bounds(size: int) -> tuple[Array, Array]:
    """Keep the centre near the tile, and the stripes and envelope within what pixels can show."""
    margin, narrowest, widest = size / 4, np.log(0.3), np.log(2 * size)
    lowest = [-0.5 - margin] * 2 + [-np.inf, 0.05 / size, narrowest, narrowest, -np.inf, -np.inf]
    highest = [size - 0.5 + margin] * 2 + [np.inf, 0.5**0.5, widest, widest, np.inf, np.inf]
    return np.array(lowest), np.array(highest)


def descend(tiles: Array, starts: Array, steps: int) -> tuple[Array, Array]:
    """The points reached from `starts`, one for each tile, and their squared errors."""
    lowest, highest = bounds(tiles.shape[-1])
    points = starts.clip(lowest, highest)
    products = _products(tiles, points)
    damping = np.full(len(tiles), _FIRST_DAMPING)
    moving = np.arange(len(tiles))
    for _ in range(steps):
        here, errors = points[moving], products[moving, 8, 8]
        move = _step(products[moving], damping[moving], here <= lowest, here >= highest)
        tried = _with_stripes_held((here + move).clip(lowest, highest), here)
        tried_products = _products(tiles[moving], tried)
        gain = errors - tried_products[:, 8, 8]
        better = gain > 0
        points[moving[better]] = tried[better]
        products[moving[better]] = tried_products[better]
        damping[moving] = np.maximum(damping[moving] * np.where(better, 0.25, 6), _LEAST_DAMPING)
        moving = moving[np.abs(gain) > _TOLERANCE * errors]
        if not len(moving):
            break
    return points, products[:, 8, 8]


def _step(products: Array, damping: Array, at_lowest: Array, at_highest: Array) -> Array:
    downhill = products[:, :8, 8]
    free = ~(at_lowest & (downhill < 0) | at_highest & (downhill > 0))
    system = products[:, :8, :8] * (free[:, :, None] & free[:, None, :])
    diagonal = np.einsum("nii->ni", system)
    # The constant keeps the system solvable where a parameter has no effect on the tile.
    diagonal += damping[:, None] * (diagonal + 1e-3)
    return np.linalg.solve(system, (downhill * free)[..., None])[..., 0]


def _with_stripes_held(points: Array, before: Array) -> Array:
    """Turn the phase so that a new centre moves only the envelope, which is closer to linear."""
    _, _, angle, frequency, _, _, even, odd = points.T
    right, down = (points - before).T[:2]
    turn = 2 * np.pi * frequency * (right * np.sin(angle) + down * np.cos(angle))
    turned = (even + 1j * odd) * np.exp(-1j * turn)
    return np.column_stack([points[:, :6], turned.real, turned.imag])


def _products(tiles: Array, points: Array) -> Array:
    """The 9 × 9 inner products among the eight derivatives and the residual."""
    count, size, _ = tiles.shape
    rows, columns = np.indices((size, size), np.float32).reshape(2, -1)
    grid = np.stack([columns, rows, np.ones_like(rows)])
    x, y, angle = points.T[:3]
    sin, cos = np.sin(angle), np.cos(angle)
    to_across = np.stack([sin, cos, -x * sin - y * cos], axis=1, dtype=np.float32)
    to_along = np.stack([cos, -sin, y * sin - x * cos], axis=1, dtype=np.float32)
    wavenumber, narrowness = 2 * np.pi * points[:, 3], np.exp(-2 * points[:, 4:6])
    factors = np.vstack([wavenumber, narrowness.T, points.T[6:]]).astype(np.float32)[..., None]

    products = np.empty((count, 9, 9))
    batch = max(1, _PIXELS_IN_CACHE // size**2)
    for first in range(0, count, batch):
        part = slice(first, first + batch)
        terms = _terms(tiles[part], to_across[part] @ grid, to_along[part] @ grid, factors[:, part])
        # BLAS is slower on matrices this small, and its threads would queue for one lock.
        for row in range(9):
            sums = np.vecdot(terms[row], terms[: row + 1]).T
            products[part, row, : row + 1] = products[part, : row + 1, row] = sums

    # From derivatives across and along the stripes to those in x, y and cycles a pixel.
    chain = np.tile(np.eye(9), (count, 1, 1))
    chain[:, 0, 0], chain[:, 0, 1], chain[:, 1, 0], chain[:, 1, 1] = sin, cos, cos, -sin
    chain[:, 3, 3] = 2 * np.pi
    return chain @ products @ chain.swapaxes(1, 2)


def _terms(tiles: Array, across: Array, along: Array, factors: Array) -> Array:
    wavenumber, narrow_across, narrow_along, even, odd = factors
    terms = np.empty((9, *across.shape), np.float32)
    pull_across, pull_along = across * narrow_across, along * narrow_along
    # Far from the centre the envelope would be denormal, which is many times slower to multiply.
    envelope = np.exp(-0.5 * np.minimum(across * pull_across + along * pull_along, 50))
    phase = across * wavenumber
    cosine = np.multiply(envelope, np.cos(phase), out=terms[6])
    sine = np.multiply(envelope, np.sin(phase), out=terms[7])
    value, slope = even * cosine + odd * sine, odd * cosine - even * sine
    np.multiply(value, pull_across, out=terms[0])
    np.multiply(value, pull_along, out=terms[1])
    np.subtract(terms[1] * across, (terms[0] - slope * wavenumber) * along, out=terms[2])
    np.multiply(slope, across, out=terms[3])
    np.multiply(terms[0], across, out=terms[4])
    np.multiply(terms[1], along, out=terms[5])
    np.subtract(tiles.reshape(across.shape), value, out=terms[8])
    return terms
