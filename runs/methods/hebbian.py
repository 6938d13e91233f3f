"""The nonlinear Hebbian rule (Hyvärinen & Oja, 1998)."""

from dataclasses import dataclass

from runs.arrays import Array
from runs.backends import Backend
from runs.methods.base import batch_knob, contrast_knob, rate_knob, steps_knob
from runs.methods.contrasts import NAMED
from runs.methods.sphere import orthonormalise
from runs.methods.symmetric import SymmetricMethod


@dataclass(frozen=True, kw_only=True)
class Hebbian(SymmetricMethod):
    name = "hebbian"
    title = "Nonlinear Hebbian learning"
    time_label = "minibatch steps"

    contrast: str = contrast_knob(NAMED["kurtosis"], counted=False)
    steps: int = steps_knob(20_000)
    rate: float = rate_knob(0.01)
    batch: int = batch_knob(10_000)

    def step(self, on: Backend, z: Array, w: Array, time: Array) -> Array:
        def sums(z: Array) -> tuple[Array]:
            return (on.evaluate(self.contrast, w @ z.T, 1)[0] @ z,)

        (gradient,) = on.patch_mean(sums, self.minibatch(on, z, self.batch, time))
        return orthonormalise(on, w + self.rate * gradient)

    @property
    def working_floats(self) -> int:
        return self.batch * (self.dims + 8)

    def flops(self, steps: int) -> float:
        return 4.0 * (self.batch + self.units) * self.dims * self.units * steps
