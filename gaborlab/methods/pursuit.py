"""Projection pursuit by FastICA's fixed point, one unit at a time."""

from dataclasses import dataclass
from functools import partial

from gaborlab.backends import Backend
from gaborlab.common.arrays import Array
from gaborlab.methods.base import Role
from gaborlab.methods.deflation import DeflationMethod, Search, Stride, in_complement
from gaborlab.methods.knobs import knob
from gaborlab.methods.sphere import turning
from gaborlab.methods.symmetric import fixed_point
from wgsl.plans import deflation


@dataclass(frozen=True, kw_only=True)
class Pursuit(DeflationMethod):
    name = "pursuit"
    title = "Projection pursuit"
    time_label = "one-unit iterations, cumulative"
    role = Role.STATIONARY
    plan = deflation.fixed_point_pursuit()

    tolerance: float = knob(
        1e-6, "A unit is done when 1 − |cos| of its step is below this.", counted=True, high=1
    )

    def climb(self, backend: Backend, z: Array, search: Search) -> tuple[Array, Stride, Array]:
        w, found, last = search.w, search.found, search.last
        update = backend.outside(found, partial(fixed_point, backend, self.contrast), z, w)
        moved = in_complement(backend, update, found)
        size = turning(backend.xp, w, moved)
        return moved, last._replace(size=size), (size < self.tolerance) & (size <= last.size)
