"""Infomax (Bell & Sejnowski, 1995) with the natural gradient."""

from dataclasses import dataclass

from gaborlab.backends import Backend
from gaborlab.common.arrays import Array
from gaborlab.methods.base import (
    CURVE_PATCHES,
    PcaMethod,
    Role,
    View,
    annealed,
    mean_contrast,
)
from gaborlab.methods.shared_knobs import (
    anneal_knob,
    batch_knob,
    contrast_knob,
    dims_knob,
    rate_knob,
    steps_knob,
)
from wgsl.plans import all_units


@dataclass(frozen=True, kw_only=True)
class Infomax(PcaMethod[Array]):
    name = "infomax"
    title = "Infomax"
    time_label = "minibatch steps"
    role = Role.LOG_PRIOR
    starts_from = "identity"
    plan = all_units.infomax()

    dims: int = dims_knob(128)
    rate: float = rate_knob(0.01)
    contrast: str = contrast_knob("-2*log(cosh(u))", "The sources' log prior", counted=False)
    steps: int = steps_knob(30_000)
    batch: int = batch_knob(100)
    anneal: bool = anneal_knob()

    def start(self, z: Array) -> Array:
        return self.first_units(self.dims)

    def step(self, backend: Backend, z: Array, w: Array, time: Array) -> Array:
        def sums(z: Array) -> tuple[Array]:
            u = z @ w.T
            return (backend.evaluate(self.contrast, u, 1)[0].T @ u,)

        (correlation,) = backend.patch_mean(sums, self.minibatch(backend, z, self.batch, time))
        rate = annealed(backend, self.rate, time, self.steps) if self.anneal else self.rate
        return w + rate * (w + correlation @ w)

    def view(self, backend: Backend, z: Array, w: Array) -> View:
        log_prior = mean_contrast(backend, self.contrast, z[:CURVE_PATCHES], w).sum()
        log_likelihood = backend.xp.linalg.slogdet(w)[1] + log_prior
        basis = backend.solve(w, backend.xp.eye(self.dims, dtype=w.dtype)).T
        return View(basis, {"objective": log_likelihood / self.dims}, filters=w)

    @property
    def shape(self) -> tuple[int, int]:
        return self.dims, self.dims

    @property
    def longest(self) -> int:
        return self.steps

    @property
    def working_floats(self) -> int:
        return self.batch * (self.dims + 8)

    def flops(self, steps: int) -> float:
        return 2.0 * (2 * self.batch + self.dims) * self.dims**2 * steps
