"""One neuron at a time climbs the reconstruction residual, and is then frozen."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gaborlab.backends import Backend
from gaborlab.common.arrays import Array
from gaborlab.common.random import random_directions
from gaborlab.methods.base import Summary, View
from gaborlab.methods.knobs import knob
from gaborlab.methods.neurons import NeuronMethod, nonlinearity_knob, unexplained
from gaborlab.methods.shared_knobs import dims_knob, rate_knob, steps_knob
from gaborlab.methods.sphere import lengths, turn


class Sequence(NamedTuple):
    candidates: Array
    """The neuron that is climbing, once for each start."""
    starts: Array
    count: Array
    found: Array
    """`count` frozen neurons, then rows of zeros."""
    outputs: Array
    residual: Array
    per_unit: dict[str, Array]


@dataclass(frozen=True, kw_only=True)
class AgfIterated(NeuronMethod[Sequence]):
    name = "agf-iterated"
    title = "One neuron at a time"
    time_label = "ascent steps, cumulative"
    order = "discovery"

    dims: int = dims_knob(64)
    nonlinearity: str = nonlinearity_knob("signed")
    rate: float = rate_knob(0.3, "The angle of each neuron's first step, in radians.")
    decay: float = knob(
        0.97,
        "Each step's angle over the last one's.",
        r"\gamma",
        counted=True,
        positive=True,
        high=1,
    )
    steps: int = steps_knob(150, "Steps for each neuron.")
    starts: int = knob(8, "Random starts for each neuron; the best is kept.", positive=True)

    def first_units(self, features: int) -> Array:
        return random_directions(self.seed, self.units * self.starts, features)[:: self.starts]

    def start(self, z: Array, units: Array) -> Sequence:
        starts = random_directions(self.seed, self.units * self.starts, self.dims)
        starts = starts.reshape(self.units, self.starts, self.dims)
        starts[:, 0] = units
        none = np.zeros(self.shape, np.float32)
        per_unit = dict.fromkeys(("utility", "agreement", "residual"), none[:, 0])
        return Sequence(starts[0], starts, np.int32(0), none, none, z, per_unit)

    def step(self, backend: Backend, z: Array, sequence: Sequence, time: Array) -> Sequence:
        age = time % self.steps
        _, gradient = self.utility_and_gradient(backend, z, sequence.residual, sequence.candidates)
        moved = turn(backend.xp, sequence.candidates, gradient, self.rate * self.decay**age)
        return sequence._replace(candidates=moved)

    def is_due(self, backend: Backend, sequence: Sequence, time: Array) -> Array:
        return time % self.steps == 0

    def interlude(self, backend: Backend, z: Array, sequence: Sequence, time: Array) -> Sequence:
        """The best candidate is frozen."""
        xp, index = backend.xp, sequence.count
        utility = self._utility(backend, z, sequence)
        found = backend.replace(sequence.found, index, sequence.candidates[utility.argmax()])
        outputs, residual = self.fit_outputs(backend, z, z, found, xp.arange(self.units) <= index)
        measures = {
            "utility": utility.max(),
            "agreement": xp.where(utility.max() > 0, utility.min() / utility.max(), 1),
            "residual": unexplained(residual, z),
        }
        per_unit = {
            key: backend.replace(sequence.per_unit[key], index, measures[key]) for key in measures
        }
        following = sequence.starts[xp.minimum(index + 1, self.units - 1)]
        return Sequence(following, sequence.starts, index + 1, found, outputs, residual, per_unit)

    def _utility(self, backend: Backend, z: Array, sequence: Sequence) -> Array:
        return lengths(
            backend.xp, self.correlations(backend, z, sequence.residual, sequence.candidates)
        )

    def view(self, backend: Backend, z: Array, sequence: Sequence) -> View:
        xp, utility = backend.xp, self._utility(backend, z, sequence)
        climbing = xp.arange(self.units)[:, None] == sequence.count
        units = xp.where(climbing, sequence.candidates[utility.argmax()], sequence.found)
        curves = {
            "utility": xp.where(climbing.any(), utility.max(), sequence.per_unit["utility"][-1]),
            "residual": unexplained(sequence.residual, z),
            "found": sequence.count,
        }
        return View(units, curves)

    def summary(self, backend: Backend, z: Array, sequence: Sequence) -> Summary:
        return Summary(sequence.per_unit, sequence.outputs)

    @property
    def working_floats(self) -> int:
        return super().working_floats + 16 * self.starts * (self.units * self.dims + self.patches)

    @property
    def longest(self) -> int:
        return self.units * self.steps

    def flops(self, steps: int) -> float:
        refits = 2.0 * self.patches * self.units * (self.units + 3 * self.dims) * steps / self.steps
        return 8.0 * self.patches * self.dims * self.starts * steps + refits
