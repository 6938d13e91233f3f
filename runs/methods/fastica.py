"""Symmetric FastICA (Hyvärinen, 1999)."""

from dataclasses import dataclass

from runs.arrays import Array
from runs.backends import Backend
from runs.methods.sphere import orthonormalise
from runs.methods.symmetric import SymmetricMethod


def fixed_point(on: Backend, contrast: str, z: Array, w: Array) -> Array:
    """E[z G′(w·z)] − E[G″(w·z)] w, for one unit or for each row."""

    def sums(z: Array) -> tuple[Array, Array]:
        slope, curvature = on.evaluate(contrast, w @ z.T, 1, 2)
        return slope @ z, curvature.sum(axis=-1, keepdims=True)

    gradient, curvature = on.patch_mean(sums, z)
    return gradient - curvature * w


@dataclass(frozen=True, kw_only=True)
class FastIca(SymmetricMethod):
    name = "fastica"
    title = "FastICA"
    time_label = "fixed-point iterations"

    def step(self, on: Backend, z: Array, w: Array, time: Array) -> Array:
        return orthonormalise(on, fixed_point(on, self.contrast, z, w))

    def flops(self, steps: int) -> float:
        return 4.0 * self.patches * self.dims * self.units * steps
