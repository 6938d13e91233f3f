"""The nonlinear Hebbian rule (Hyvärinen & Oja, 1998)."""

from dataclasses import dataclass

from gaborlab.backends import Backend
from gaborlab.common.arrays import Array
from gaborlab.methods.contrasts import NAMED
from gaborlab.methods.shared_knobs import batch_knob, contrast_knob, rate_knob, steps_knob
from gaborlab.methods.sphere import directions
from gaborlab.methods.symmetric import SymmetricMethod
from wgsl.plans import all_units


@dataclass(frozen=True, kw_only=True)
class Hebbian(SymmetricMethod):
    name = "hebbian"
    title = "Nonlinear Hebbian learning"
    time_label = "minibatch steps"
    still_below = 1e-3
    plan = all_units.hebbian()

    contrast: str = contrast_knob(NAMED["kurtosis"], counted=False)
    steps: int = steps_knob(20_000)
    rate: float = rate_knob(0.01, can_be_auto=True)
    batch: int = batch_knob(10_000)

    def step(self, backend: Backend, z: Array, w: Array, time: Array) -> Array:
        batch = self.minibatch(backend, z, self.batch, time)
        (gradient,) = backend.response_means(self.contrast, w, batch, 1)
        rate: Array = self.rate
        if isinstance(rate, str):
            # A typical unit's step has a fixed length.
            gradient = directions(backend.xp, gradient.ravel()).reshape(w.shape)
            rate = all_units.HEBBIAN_STEP * len(w) ** 0.5
        return backend.orthonormalise(w + rate * gradient)

    @property
    def working_floats(self) -> int:
        return self.batch * (self.dims + 8)

    def flops(self, steps: int) -> float:
        return 4.0 * (self.batch + self.units) * self.dims * self.units * steps
