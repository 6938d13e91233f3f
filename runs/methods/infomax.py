"""Infomax (Bell & Sejnowski, 1995) with the natural gradient."""

from dataclasses import dataclass

import numpy as np

from runs.arrays import Array
from runs.backends import Backend
from runs.methods.base import (
    CURVE_PATCHES,
    PcaMethod,
    View,
    anneal_knob,
    annealed,
    batch_knob,
    contrast_knob,
    dims_knob,
    mean_contrast,
    rate_knob,
    steps_knob,
)


@dataclass(frozen=True, kw_only=True)
class Infomax(PcaMethod[Array]):
    name = "infomax"
    title = "Infomax"
    time_label = "minibatch steps"

    dims: int = dims_knob(128)
    rate: float = rate_knob(0.01)
    contrast: str = contrast_knob("-2*log(cosh(u))", "The sources' log prior", counted=False)
    steps: int = steps_knob(30_000)
    batch: int = batch_knob(100)
    anneal: bool = anneal_knob()

    def start(self, z: Array) -> Array:
        return np.eye(self.dims, dtype=np.float32)

    def step(self, on: Backend, z: Array, w: Array, time: Array) -> Array:
        def sums(z: Array) -> tuple[Array]:
            u = z @ w.T
            return (on.evaluate(self.contrast, u, 1)[0].T @ u,)

        (correlation,) = on.patch_mean(sums, self.minibatch(on, z, self.batch, time))
        rate = annealed(on, self.rate, time, self.steps) if self.anneal else self.rate
        return w + rate * (w + correlation @ w)

    def view(self, on: Backend, z: Array, w: Array) -> View:
        log_prior = mean_contrast(on, self.contrast, z[:CURVE_PATCHES], w).sum()
        log_likelihood = on.xp.linalg.slogdet(w)[1] + log_prior
        basis = on.solve(w, on.xp.eye(self.dims, dtype=w.dtype)).T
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
