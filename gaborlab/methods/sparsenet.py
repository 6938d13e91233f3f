"""Sparse coding (Olshausen & Field, 1996), with unit-norm basis functions or gain homeostasis."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from gaborlab.backends import Backend
from gaborlab.common.arrays import Array
from gaborlab.data.patches import PatchGrid
from gaborlab.methods.base import (
    Method,
    Role,
    Summary,
    View,
    annealed,
    batch_counters,
)
from gaborlab.methods.knobs import Value, knob
from gaborlab.methods.shared_knobs import (
    anneal_knob,
    batch_knob,
    contrast_knob,
    rate_knob,
    steps_knob,
    units_knob,
)
from gaborlab.methods.sphere import lengths, normalise
from wgsl import compile_objective
from wgsl.plans import sparsenet

_HOMEOSTASIS = ("homeostasis", True)
_STEPS_BETWEEN_LOOKS = 10
_AT_REST = 3e-3
"""The change in a patch's coefficients between two looks, as a share of their length."""


class Dictionary(NamedTuple):
    basis: Array
    """One basis function in each row, as long as its gain."""
    gain: Array
    variance: Array
    """The running variance of each coefficient."""


@dataclass(frozen=True, kw_only=True)
class Sparsenet(Method[Dictionary]):
    name = "sparsenet"
    title = "Sparse coding"
    time_label = "learning steps"
    role = Role.LOG_PRIOR
    plan = sparsenet.sparsenet()
    stackable = ("seed", "rate")
    has_many_small_products = True
    encoding_knobs = ("noise_variance", "beta", "sigma", "inference_steps")

    noise_variance: float = knob(
        0.01,
        "Variance of the pixel noise.",
        r"\sigma_n^2",
        counted=True,
        low=1e-6,
        live_high=1e4,
    )
    beta: float = knob(
        2.2, "Strength of the prior.", r"\beta", counted=True, positive=True, live_high=1e4
    )
    sigma: float = knob(
        0.316, "Scale of the prior.", r"\sigma", counted=True, low=1e-6, live_high=1e4
    )
    rate: float = rate_knob(1.0)
    inference_steps: int = knob(
        200,
        "Accelerated gradient steps for each patch.",
        counted=True,
        positive=True,
        live_high=2000,
    )
    contrast: str = contrast_knob("-log(1+u^2)", "The log prior of a/σ", counted=False)
    prior_weight: str = knob(
        "beta/sigma", "The factor on the log prior.", choices=("beta/sigma", "beta")
    )
    units: int = units_knob(256)
    steps: int = steps_knob(20_000)
    batch: int = batch_knob(100)
    anneal: bool = anneal_knob()
    homeostasis: bool = knob(False, "Adapt each gain to its coefficient's variance.")
    variance_goal: float = knob(
        0.1, "The variance that homeostasis aims for.", positive=True, only_with=_HOMEOSTASIS
    )
    variance_rate: float = knob(
        0.001, "Each patch's share in the running variance.", high=1, only_with=_HOMEOSTASIS
    )
    gain_rate: float = knob(
        0.02, "The exponent of each change of gain.", high=1, only_with=_HOMEOSTASIS
    )

    @classmethod
    def fitting_defaults(cls, given: Mapping[str, Any], features: int) -> dict[str, Value]:
        weight = "beta" if given.get("homeostasis") else cls.prior_weight
        return {"units": features, "prior_weight": weight}

    def start(self, patches: PatchGrid, basis: Array) -> Dictionary:
        ones = np.ones(self.units, np.float32)
        return Dictionary(basis, ones, self.variance_goal * ones)

    def step(
        self, backend: Backend, patches: PatchGrid, state: Dictionary, time: Array
    ) -> Dictionary:
        xp, (basis, gain, variance) = backend.xp, state
        x = patches.draw(self.seed, batch_counters(backend, self.batch, time), xp)
        gram, step_size = self._gram_and_step_size(backend, basis)

        def sums(x: Array, recency: Array) -> tuple[Array, Array]:
            a = self._infer(backend, x, basis, gram, step_size)
            return a.T @ (x - a @ basis), recency @ (a * a)

        # The running variance takes the batch's patches one after another.
        keep = 1 - self.variance_rate
        recency = self.batch * self.variance_rate * keep ** np.arange(self.batch)[::-1]
        hebbian, recent = backend.patch_mean(sums, x, xp.asarray(recency, x.dtype), slow=True)
        if self.homeostasis:
            variance = keep**self.batch * variance + recent
            gain = gain * (variance / self.variance_goal) ** self.gain_rate
        rate = annealed(backend, self.rate, time, self.steps) if self.anneal else self.rate
        return Dictionary(gain[:, None] * normalise(xp, basis + rate * hebbian), gain, variance)

    @property
    def weight(self) -> float:
        return self.beta if self.prior_weight == "beta" else self.beta / self.sigma

    def _gram_and_step_size(self, backend: Backend, basis: Array) -> tuple[Array, Array]:
        """The step is one over a bound on the energy's curvature, so inference cannot blow up."""
        gram = basis @ basis.T
        # The Frobenius norm of the eighth power bounds the top eigenvalue closely, from above.
        size = backend.xp.sqrt((gram * gram).sum())
        power = gram / size
        for _ in range(3):
            power = power @ power.T
        top = size * (power * power).sum() ** (1 / 16)
        prior = self.weight / self.sigma**2 * curvature_bound(self.contrast)
        return gram, 1 / (top / self.noise_variance + prior)

    def _infer(
        self, backend: Backend, x: Array, basis: Array, gram: Array, step_size: Array
    ) -> Array:
        """The coefficients a that minimise the energy, by Nesterov's method on u = a/σ."""
        first, drive, descend = self._descent(backend, x, basis, gram, step_size)
        state = backend.repeat(self.inference_steps, descend, (first, first, drive))
        return self.sigma * state[0]

    def encode(self, backend: Backend, x: Array, basis: Array) -> Array:
        """As in training, but each patch leaves the descent once it has come to rest."""
        codes, drive, descend = self._descent(
            backend, x, basis, *self._gram_and_step_size(backend, basis)
        )
        moving, state = np.arange(len(x)), (codes, codes, drive)
        for begun in range(0, self.inference_steps, _STEPS_BETWEEN_LOOKS):
            for index in range(begun, min(begun + _STEPS_BETWEEN_LOOKS, self.inference_steps)):
                state = descend(index, state)
            goes_on = lengths(np, state[0] - codes[moving]) > _AT_REST * lengths(np, state[0])
            codes[moving] = state[0]
            moving, state = moving[goes_on], tuple(part[goes_on] for part in state)
            if not len(moving):
                break
        return self.sigma * codes

    def _descent(
        self, backend: Backend, x: Array, basis: Array, gram: Array, step_size: Array
    ) -> tuple[Array, Array, Callable[[Array, Any], Any]]:
        """The first u, each patch's drive, and the step on (u, the point ahead of it, drive)."""
        matched = x @ basis.T / self.sigma
        coupling = step_size / self.noise_variance * gram
        shrinkage = step_size * self.weight / self.sigma**2

        def descend(index: Array, state: tuple[Array, ...]) -> tuple[Array, ...]:
            u, ahead, drive = state
            (slope,) = backend.evaluate(self.contrast, ahead, 1)
            moved = ahead + drive - ahead @ coupling + shrinkage * slope
            return moved, moved + index / (index + 3) * (moved - u), drive

        # From zero, an idle unit's coefficient stays small, and homeostasis shrinks it to nothing.
        first = (
            matched / backend.xp.diagonal(gram)
            if self.homeostasis
            else backend.xp.zeros_like(matched)
        )
        return first, step_size / self.noise_variance * matched, descend

    def _energy(self, backend: Backend, patches: PatchGrid, basis: Array) -> Array:
        gram, step_size = self._gram_and_step_size(backend, basis)

        def sums(x: Array) -> tuple[Array]:
            a = self._infer(backend, x, basis, gram, step_size)
            error = ((x - a @ basis) ** 2).sum() / (2 * self.noise_variance)
            return (
                error - self.weight * backend.evaluate(self.contrast, a / self.sigma, 0)[0].sum(),
            )

        # Always the first batch, so that the curve moves only with the basis.
        x = patches.draw(self.seed, batch_counters(backend, self.batch, 0), backend.xp)
        return backend.patch_mean(sums, x, slow=True)[0]

    def view(self, backend: Backend, patches: PatchGrid, state: Dictionary) -> View:
        curves = {"energy": backend.gauge(lambda: self._energy(backend, patches, state.basis))}
        if self.homeostasis:
            curves |= {"gain_median": backend.xp.median(state.gain), "gain_min": state.gain.min()}
        return View(state.basis, curves)

    def summary(self, backend: Backend, patches: PatchGrid, state: Dictionary) -> Summary:
        return Summary({"gain": state.gain} if self.homeostasis else {})

    @property
    def shape(self) -> tuple[int, int]:
        return self.units, self.patch_values

    @property
    def working_floats(self) -> int:
        return 4 * self.units**2 + 8 * self.batch * max(self.shape)

    @property
    def longest(self) -> int:
        return self.steps

    def flops(self, steps: int) -> float:
        inference = self.inference_steps * self.units
        return 2.0 * self.batch * self.units * (inference + 3 * self.patch_values) * steps


@cache
def curvature_bound(expression: str) -> float:
    """The largest |G″| over the coefficients that inference meets."""
    u = np.linspace(-20, 20, 4001)
    return float(np.abs(compile_objective(expression).evaluator(np, 2)(u)[0]).max())
