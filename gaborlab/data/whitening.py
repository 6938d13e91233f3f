"""Principal components, and the spaces that they give the methods to work in."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from gaborlab.common.arrays import Floats
from gaborlab.common.random import Stream, normals
from gaborlab.common.refusal import Refusal
from gaborlab.common.threads import single_threaded_products
from gaborlab.data.blocks import for_each_block, map_blocks
from gaborlab.data.patches import Patches

DEFAULT_FLOOR = 1e-4

# Float32 samples carry rounding noise of about 10⁻¹⁵ of their variance. A direction this close to
# that is constant or repeated; one that is merely faint stays far above it.
_RANK_TOLERANCE = 1e-12
_WIDEST_SPREAD = 1e30

Spreads: TypeAlias = Floats | float
"""What each column is divided by to take its unit away. Pixels share a unit, and have 1."""


@dataclass(frozen=True, eq=False)
class Space:
    """Coordinates z = scales⁻¹ · axes · spreads⁻¹ · (x − mean)."""

    mean: Floats
    axes: Floats
    """dims × pixels, orthonormal rows."""
    scales: Floats
    spreads: Spreads = 1.0

    @staticmethod
    def of_pixels(count: int) -> "Space":
        return Space(np.zeros(count), np.eye(count), np.ones(count))

    def project(self, samples: Floats | Patches) -> Floats:
        """Rows of pixels as float32 rows of z."""
        matrix = ((self.axes / self.spreads).T / self.scales).astype(np.float32)
        mean = self.mean.astype(samples.dtype)
        z = np.empty((samples.shape[0], len(self.scales)), np.float32)

        def fill(rows: slice, block: Floats) -> None:
            block -= mean
            np.matmul(block.astype(np.float32, copy=False), matrix, out=z[rows])

        with single_threaded_products():
            for_each_block(fill, samples)
        return z

    def basis_functions(self, units: Floats) -> Floats:
        """What each unit adds to a patch: back to pixels through the inverse of the whitening."""
        return ((units * self.scales) @ (self.axes * self.spreads)).astype(np.float32)

    def filters(self, units: Floats) -> Floats:
        """What each unit multiplies a centred patch by: through the whitening itself."""
        return ((units / self.scales) @ (self.axes / self.spreads)).astype(np.float32)


@dataclass(frozen=True, eq=False)
class PrincipalComponents:
    mean: Floats
    variances: Floats
    """Largest first."""
    axes: Floats
    """One in each row."""
    spreads: Spreads = 1.0

    @property
    def rank(self) -> int:
        # Constant samples vary by the rounding error of their mean, and by nothing else.
        mean = self.mean / self.spreads
        scale = max(self.variances[0], _RANK_TOLERANCE * mean @ mean)
        return int((self.variances > _RANK_TOLERANCE * scale).sum())

    def space(self, dims: int, floor: float = DEFAULT_FLOOR, whiten: bool = True) -> Space:
        """The top `dims` components, whitened or else on one scale that averages unit variance."""
        if dims > self.rank:
            raise Refusal(
                f"dims is {dims}, but the data vary in only {self.rank} independent directions."
            )
        kept = self.variances[:dims]
        scaled = np.maximum(kept, floor * kept[0]) if whiten else np.full(dims, kept.mean())
        return Space(self.mean, self.axes[:dims], np.sqrt(scaled), self.spreads)


def principal_components(samples: Floats | Patches, spreads: Spreads = 1.0) -> PrincipalComponents:
    """Those of the samples once each column is divided by its spread."""
    count, features = samples.shape
    mean = _mean(samples)

    def scatter(rows: slice, block: Floats) -> Floats:
        block -= mean
        return block.T @ block

    with single_threaded_products():
        covariance = sum(map_blocks(scatter, samples)) / count / np.outer(spreads, spreads)
        variances, columns = np.linalg.eigh(covariance)
    axes = columns.T[::-1]
    # Each axis points the way of one fixed random vector. The usual rule, largest entry positive,
    # is a toss-up for the antisymmetric axes that images have.
    signs = np.copysign(1, axes @ normals(0, Stream.SIGNS, 1, features)[0])
    return PrincipalComponents(mean, variances[::-1], axes * signs[:, None], spreads)


def column_spreads(samples: Floats) -> Floats:
    """Standard deviations. A constant column gets a spread beside which its rounding is nothing."""
    mean = _mean(samples)
    with np.errstate(over="ignore"):
        deviations = map_blocks(lambda _, block: np.subtract(block, mean, out=block), samples)
        squares = sum(np.einsum("ij,ij->j", block, block) for block in deviations)
    is_constant = samples.min(axis=0) == samples.max(axis=0)
    spreads = np.where(is_constant, np.maximum(np.abs(mean), 1), np.sqrt(squares / len(samples)))
    if (beyond := (spreads < 1 / _WIDEST_SPREAD) | (spreads > _WIDEST_SPREAD)).any():
        raise Refusal(
            f"Column {beyond.argmax()} (counting from 0) is on a scale that results in 32 bits "
            "cannot hold. Rescale it to between 1e-30 and 1e30."
        )
    return spreads


def _mean(samples: Floats | Patches) -> Floats:
    # Adding row after row rounds just as NumPy's mean of the whole array does.
    total = np.zeros(samples.shape[1])
    for block in map_blocks(lambda _, block: block, samples):
        block[0] += total
        total = block.sum(axis=0)
    return np.asarray(total / samples.shape[0])
