"""Projection pursuit by FastICA's fixed point, one unit at a time."""

from dataclasses import dataclass
from functools import partial

from runs.arrays import Array
from runs.backends import Backend
from runs.knobs import knob
from runs.methods.deflation import DeflationMethod, in_complement
from runs.methods.fastica import fixed_point


@dataclass(frozen=True, kw_only=True)
class Pursuit(DeflationMethod):
    name = "pursuit"
    title = "Projection pursuit"
    time_label = "one-unit iterations, cumulative"

    tolerance: float = knob(
        1e-6, "A unit is done when 1 − |cos| of its step is below this.", counted=True, high=1
    )

    def climb(self, on: Backend, z: Array, w: Array, found: Array) -> tuple[Array, Array]:
        update = on.outside(found, partial(fixed_point, on, self.contrast), z, w)
        moved = in_complement(on, update, found)
        # Half the squared chord is 1 − |cos|, without the cancellation.
        chord = moved - on.xp.sign(moved @ w) * w
        return moved, chord @ chord / 2 < self.tolerance
