"""Infomax (Bell & Sejnowski, 1995) with the natural gradient."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from gaborlab.backends import Backend
from gaborlab.common.arrays import Array
from gaborlab.methods.base import (
    PcaMethod,
    Role,
    Summary,
    View,
    annealed,
)
from gaborlab.methods.knobs import Value, knob
from gaborlab.methods.shared_knobs import (
    anneal_knob,
    batch_knob,
    contrast_knob,
    dims_knob,
    rate_knob,
    steps_knob,
)
from wgsl.plans import all_units
from wgsl.plans.gauges import CURVE_PATCHES

_FLAT_PRIOR = "log(cosh(u)) - u^2/2"
_MOMENT_RATE = 0.01
_LARGEST_NEWTON_STEP = 0.1


class Unmixing(NamedTuple):
    w: Array
    moments: Array
    """Running means of −G″, u² and G′u for each unit, if `extended`."""

    @property
    def is_flat(self) -> Array:
        """Whether each unit's source has lighter tails than a Gaussian."""
        curvature, variance, pull = self.moments
        return curvature * variance + pull < 0


@dataclass(frozen=True, kw_only=True)
class Infomax(PcaMethod[Unmixing]):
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
    extended: bool = knob(
        False, "Give a unit whose source is sub-Gaussian a flat-topped prior. On for arrays."
    )

    @classmethod
    def fitting_defaults(cls, given: Mapping[str, Any], features: int) -> dict[str, Value]:
        # Images have only sparse sources, and whoever gives a prior means it.
        extended = not given.keys() & {"patch_size", "contrast"}
        return super().fitting_defaults(given, features) | {"extended": extended}

    def start(self, z: Array, w: Array) -> Unmixing:
        return Unmixing(w, np.zeros((3, len(w)), np.float32))

    def step(self, backend: Backend, z: Array, state: Unmixing, time: Array) -> Unmixing:
        w, moments = state

        def sums(z: Array) -> tuple[Array]:
            u = z @ w.T
            return (self._log_prior(backend, state, u, 1).T @ u,)

        def moment_sums(z: Array) -> tuple[Array]:
            u = z @ w.T
            slope, curvature = backend.evaluate(self.contrast, u, 1, 2)
            return (backend.xp.stack([-curvature, u * u, slope * u]).sum(axis=1),)

        batch = self.minibatch(backend, z, self.batch, time)
        (correlation,) = backend.patch_mean(sums, batch)
        if self.extended:
            moments = moments + _MOMENT_RATE * (backend.patch_mean(moment_sums, batch)[0] - moments)
        rate = annealed(backend, self.rate, time, self.steps) if self.anneal else self.rate
        return Unmixing(w + rate * (w + correlation @ w), moments)

    def _log_prior(self, backend: Backend, state: Unmixing, u: Array, order: int) -> Array:
        """Or its derivative. The switch between priors is that of Lee et al. (1999)."""
        (own,) = backend.evaluate(self.contrast, u, order)
        if not self.extended:
            return own
        return backend.xp.where(state.is_flat, backend.evaluate(_FLAT_PRIOR, u, order)[0], own)

    def view(self, backend: Backend, z: Array, state: Unmixing) -> View:
        def sums(z: Array) -> tuple[Array]:
            return (self._log_prior(backend, state, z @ w.T, 0).sum(axis=0),)

        w = state.w
        log_prior = backend.gauge(lambda: backend.patch_mean(sums, z[:CURVE_PATCHES])[0].sum())
        log_likelihood = backend.xp.linalg.slogdet(w)[1] + log_prior
        basis = backend.solve(w, backend.xp.eye(self.dims, dtype=w.dtype)).T
        return View(basis, {"objective": log_likelihood / self.dims}, filters=w)

    def summary(self, backend: Backend, z: Array, state: Unmixing) -> Summary:
        """A unit has converged if each of its pairs is a short Newton step from a maximum."""

        def sums(z: Array) -> tuple[Array, ...]:
            u = z @ state.w.T
            slope, curvature = (self._log_prior(backend, state, u, order) for order in (1, 2))
            return slope.T @ u, -curvature.sum(axis=0), (u * u).sum(axis=0)

        xp, own = backend.xp, backend.xp.eye(self.dims, dtype=bool)
        correlation, curvature, variance = backend.patch_mean(sums, z)
        gradient, stiffness = own + correlation, xp.outer(curvature, variance)
        # The Hessian of an independent pair is [[stiffness, 1], [1, stiffness.T]]. Where it is not
        # positive, this prior cannot separate them.
        determinant = xp.where(own, 1, stiffness * stiffness.T - 1)
        scaled_step = xp.where(own, gradient, stiffness.T * gradient - gradient.T)
        near = xp.abs(scaled_step) < _LARGEST_NEWTON_STEP * determinant
        return Summary({"converged": near.all(axis=1)})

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
