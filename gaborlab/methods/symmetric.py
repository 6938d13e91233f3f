"""The frame of the methods that move all their units at once and keep them orthonormal."""

from dataclasses import dataclass

import numpy as np

from gaborlab.backends import Backend
from gaborlab.common.arrays import Array
from gaborlab.methods.base import CURVE_PATCHES, OrthogonalMethod, View, mean_contrast
from gaborlab.methods.shared_knobs import steps_knob


@dataclass(frozen=True, kw_only=True)
class SymmetricMethod(OrthogonalMethod[Array]):
    steps: int = steps_knob(500)

    def start(self, z: Array) -> Array:
        rows = self.first_units(self.dims)
        left, _, right = np.linalg.svd(rows.astype(np.float64), full_matrices=False)
        return (left @ right).astype(np.float32)

    def view(self, backend: Backend, z: Array, w: Array) -> View:
        return View(
            w, {"objective": mean_contrast(backend, self.contrast, z[:CURVE_PATCHES], w).mean()}
        )

    @property
    def longest(self) -> int:
        return self.steps
