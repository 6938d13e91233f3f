"""The frame of the methods that move all their units at once and keep them orthonormal."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from gaborlab.backends import Backend, Snapshot
from gaborlab.common.arrays import Array
from gaborlab.methods.base import OrthogonalMethod, Summary, View, mean_contrast
from gaborlab.methods.shared_knobs import steps_knob
from gaborlab.methods.sphere import turning
from wgsl.plans.gauges import CURVE_PATCHES


def fixed_point(backend: Backend, contrast: str, z: Array, w: Array) -> Array:
    """E[z G′(w·z)] − E[G″(w·z)] w, for one unit or for each row."""
    gradient, curvature = backend.response_means(contrast, w, z, 1, 2)
    return gradient - curvature * w


@dataclass(frozen=True, kw_only=True)
class SymmetricMethod(OrthogonalMethod[Array]):
    is_fused = True
    still_below: ClassVar[float] = 1e-4
    """A unit has converged if a fixed-point step would turn it by less than this 1 − |cos|."""

    steps: int = steps_knob(500)

    def start(self, z: Array, rows: Array) -> Array:
        left, _, right = np.linalg.svd(rows.astype(np.float64), full_matrices=False)
        return (left @ right).astype(np.float32)

    def resume(self, z: Array, snapshot: Snapshot) -> Array:
        return snapshot.units

    def view(self, backend: Backend, z: Array, w: Array) -> View:
        first = z[:CURVE_PATCHES]
        total = backend.gauge(lambda: mean_contrast(backend, self.contrast, first, w).sum())
        return View(w, {"objective": total / self.units})

    def summary(self, backend: Backend, z: Array, w: Array) -> Summary:
        # Unlike a gradient step, this one does not shrink with the rate or the scale of G.
        moved = backend.orthonormalise(fixed_point(backend, self.contrast, z, w))
        return Summary({"converged": turning(backend.xp, w, moved) < self.still_below})

    @property
    def longest(self) -> int:
        return self.steps
