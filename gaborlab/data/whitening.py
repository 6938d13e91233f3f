"""Principal components, and the spaces that they give the methods to work in."""

from dataclasses import dataclass

import numpy as np

from gaborlab.common.arrays import Floats
from gaborlab.common.random import Stream, normals
from gaborlab.common.refusal import Refusal

DEFAULT_FLOOR = 1e-4

# Float32 samples carry rounding noise of about 10⁻¹⁵ of their variance. A direction this close to
# that is constant or repeated; one that is merely faint stays far above it.
_RANK_TOLERANCE = 1e-12
_ROWS_AT_ONCE = 4096


@dataclass(frozen=True, eq=False)
class Space:
    """Coordinates z = scales⁻¹ · axes · (x − mean)."""

    mean: Floats
    axes: Floats
    """dims × pixels, orthonormal rows."""
    scales: Floats

    @staticmethod
    def of_pixels(count: int) -> "Space":
        return Space(np.zeros(count), np.eye(count), np.ones(count))

    def project(self, samples: Floats) -> Floats:
        """Rows of pixels as float32 rows of z."""
        matrix = (self.axes.T / self.scales).astype(np.float32)
        mean = self.mean.astype(samples.dtype)
        z = np.empty((len(samples), len(self.scales)), np.float32)
        for start in range(0, len(samples), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            np.matmul((samples[rows] - mean).astype(np.float32, copy=False), matrix, out=z[rows])
        return z

    def basis_functions(self, units: Floats) -> Floats:
        """What each unit adds to a patch: back to pixels through the inverse of the whitening."""
        return ((units * self.scales) @ self.axes).astype(np.float32)

    def filters(self, units: Floats) -> Floats:
        """What each unit multiplies a centred patch by: through the whitening itself."""
        return ((units / self.scales) @ self.axes).astype(np.float32)


@dataclass(frozen=True, eq=False)
class PrincipalComponents:
    mean: Floats
    variances: Floats
    """Largest first."""
    axes: Floats
    """One in each row."""

    @property
    def rank(self) -> int:
        # Constant samples vary by the rounding error of their mean, and by nothing else.
        scale = max(self.variances[0], _RANK_TOLERANCE * self.mean @ self.mean)
        return int((self.variances > _RANK_TOLERANCE * scale).sum())

    def space(self, dims: int, floor: float = DEFAULT_FLOOR, whiten: bool = True) -> Space:
        """The top `dims` components, whitened or else on one scale that averages unit variance."""
        if dims > self.rank:
            raise Refusal(
                f"dims is {dims}, but the data vary in only {self.rank} independent directions."
            )
        kept = self.variances[:dims]
        scaled = np.maximum(kept, floor * kept[0]) if whiten else np.full(dims, kept.mean())
        return Space(self.mean, self.axes[:dims], np.sqrt(scaled))


def principal_components(samples: Floats) -> PrincipalComponents:
    count, features = samples.shape
    mean = samples.mean(axis=0, dtype=np.float64)
    covariance = np.zeros((features, features))
    for start in range(0, count, _ROWS_AT_ONCE):
        centred = samples[start : start + _ROWS_AT_ONCE] - mean
        covariance += centred.T @ centred
    variances, columns = np.linalg.eigh(covariance / count)
    axes = columns.T[::-1]
    # Each axis points the way of one fixed random vector. The usual rule, largest entry positive,
    # is a toss-up for the antisymmetric axes that images have.
    leaning = axes @ normals(0, Stream.SIGNS, 1, features)[0]
    return PrincipalComponents(mean, variances[::-1], axes * np.copysign(1, leaning)[:, None])
