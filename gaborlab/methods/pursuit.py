"""Projection pursuit by FastICA's fixed point, one unit at a time."""

from dataclasses import dataclass
from functools import partial

from gaborlab.backends import Backend
from gaborlab.common.arrays import Array
from gaborlab.methods.base import Role
from gaborlab.methods.deflation import DeflationMethod, in_complement
from gaborlab.methods.fastica import fixed_point
from gaborlab.methods.knobs import knob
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

    def climb(self, backend: Backend, z: Array, w: Array, found: Array) -> tuple[Array, Array]:
        update = backend.outside(found, partial(fixed_point, backend, self.contrast), z, w)
        moved = in_complement(backend, update, found)
        # Half the squared chord is 1 − |cos|, without the cancellation.
        chord = moved - backend.xp.sign(moved @ w) * w
        return moved, chord @ chord / 2 < self.tolerance
