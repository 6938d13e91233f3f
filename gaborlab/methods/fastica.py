"""Symmetric FastICA (Hyvärinen, 1999)."""

from dataclasses import dataclass

from gaborlab.backends import Backend
from gaborlab.common.arrays import Array
from gaborlab.methods.base import Role
from gaborlab.methods.symmetric import SymmetricMethod, fixed_point
from wgsl.plans import all_units


@dataclass(frozen=True, kw_only=True)
class FastIca(SymmetricMethod):
    name = "fastica"
    title = "FastICA"
    time_label = "fixed-point iterations"
    role = Role.STATIONARY
    plan = all_units.fastica()

    def step(self, backend: Backend, z: Array, w: Array, time: Array) -> Array:
        return backend.orthonormalise(fixed_point(backend, self.contrast, z, w))

    def flops(self, steps: int) -> float:
        return 4.0 * self.patches * self.dims * self.units * steps
