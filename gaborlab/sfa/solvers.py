"""The closed form, by two routes: from the moments to the weights, slowest first."""

from collections.abc import Callable

import numpy as np

from gaborlab.common.arrays import Floats
from gaborlab.sfa.moments import Moments

# Summing the moments leaves rounding errors a hundred times smaller than this.
_RANK_TOLERANCE = 1e-13

Solver = Callable[[Floats, Moments], tuple[Floats, Floats]]


def sphering(covariance: Floats, least_variance: float = 0.0) -> Floats:
    """S, rank × width, with S C Sᵀ = I: the sphering of C on its range.

    The rank is judged with every feature at unit variance, so that units of measure play no part.
    A feature under `least_variance` is not scaled up, since it may be nothing but rounding.
    """
    scale = np.sqrt(np.maximum(covariance.diagonal(), least_variance))
    variances, axes = np.linalg.eigh(covariance / np.outer(scale, scale))
    kept = variances > _RANK_TOLERANCE * max(variances[-1], 1)
    matrix: Floats = (axes[:, kept] / np.sqrt(variances[kept])).T / scale
    return matrix


def by_sphering(sphere: Floats, moments: Moments) -> tuple[Floats, Floats]:
    """The minor components of the sphered signal's differences."""
    delta, directions = np.linalg.eigh(sphere @ moments.change @ sphere.T)
    return delta, directions.T @ sphere


def by_pencil(sphere: Floats, moments: Moments) -> tuple[Floats, Floats]:
    """Ḋw = μCw. The sphering is used only to say what the range is."""
    from scipy.linalg import eigh

    rank, width = sphere.shape
    basis = np.eye(width) if rank == width else sphere
    pencil = (basis @ matrix @ basis.T for matrix in (moments.change, moments.covariance))
    delta, weights = eigh(*pencil)
    return delta, weights.T @ basis


SOLVERS: dict[str, Solver] = {"sphering": by_sphering, "generalized": by_pencil}
