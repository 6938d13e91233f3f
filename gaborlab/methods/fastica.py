"""Symmetric FastICA (Hyvärinen, 1999)."""

from dataclasses import dataclass

import numpy as np

from gaborlab.backends import Backend
from gaborlab.common.arrays import Array
from gaborlab.methods.base import Role
from gaborlab.methods.sphere import turning
from gaborlab.methods.symmetric import SymmetricMethod, fixed_point
from wgsl.plans import all_units

# A turn of 1 − |cos| this small is a few times what float32 rounds a unit by.
_ROUNDING = 1e-11


@dataclass(frozen=True, kw_only=True)
class FastIca(SymmetricMethod):
    name = "fastica"
    title = "FastICA"
    time_label = "fixed-point iterations"
    role = Role.STATIONARY
    plan = all_units.fastica()

    def step(self, backend: Backend, z: Array, w: Array, time: Array) -> Array:
        return backend.orthonormalise(fixed_point(backend, self.contrast, z, w))

    def is_at_rest(self, before: Array, after: Array) -> bool:
        return bool(turning(np, before, after).max() < _ROUNDING)

    def flops(self, steps: int) -> float:
        return 4.0 * self.patches * self.dims * self.units * steps
