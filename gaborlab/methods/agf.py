"""Independent neurons that climb their utility for the constant target y = 1."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from gaborlab.backends import Backend
from gaborlab.common.arrays import Array
from gaborlab.methods.base import Summary, View
from gaborlab.methods.knobs import Value, knob
from gaborlab.methods.neurons import NeuronMethod, alpha_knob, initial_norm_knob, of_dormant
from gaborlab.methods.shared_knobs import dims_knob, patches_knob, steps_knob
from gaborlab.methods.sphere import turn
from wgsl.plans import all_units


class Layer(NamedTuple):
    w: Array
    checked: Array
    """`w` when an activation was last considered."""
    activated_at: Array
    """−1 while dormant."""
    residual: Array
    """One column."""
    accumulated: Array


@dataclass(frozen=True, kw_only=True)
class Agf(NeuronMethod[Layer]):
    name = "agf"
    title = "Independent neurons"
    plan = all_units.independent_neurons()

    dims: int = dims_knob(128)
    alpha: float = alpha_knob(2.5)
    patches: int = patches_knob(50_000)
    steps: int = steps_knob(3000)
    sequential: bool = knob(False, "Let neurons activate, so that the rest climb their residual.")
    interval: int = knob(
        50,
        "Steps between chances to activate, if sequential.",
        positive=True,
        only_with=("sequential", True),
    )
    activation: str = knob(
        "timer",
        "If sequential: at each interval the most useful neuron activates if it is still, or any "
        "whose accumulated utility has passed a threshold.",
        choices=("timer", "threshold"),
        only_with=("sequential", True),
    )
    initial_norm: float = initial_norm_knob()

    @classmethod
    def fitting_defaults(cls, given: Mapping[str, Any], features: int) -> dict[str, Value]:
        defaults = super().fitting_defaults(given, features)
        return defaults | {"steps": 20_000} if given.get("sequential") else defaults

    def check(self, features: int) -> None:
        super().check(features)
        self.refuse_if_flat(self.objective)

    def start(self, z: Array, w: Array) -> Layer:
        dormant, target = np.full(self.units, -1, np.int32), np.ones((len(z), 1), np.float32)
        return Layer(w, w, dormant, target, np.zeros(self.units, np.float32))

    def step(self, backend: Backend, z: Array, layer: Layer, time: Array) -> Layer:
        gate = (backend.xp.ones_like(layer.w[:, :1]), layer.residual) if self.sequential else None
        (gradient,) = backend.response_means(self.objective, layer.w, z, 1, gate=gate)
        moved = turn(backend.xp, layer.w, gradient, self.rate)
        layer = layer._replace(w=backend.xp.where(layer.activated_at[:, None] < 0, moved, layer.w))
        if self.sequential and self.activation == "threshold":
            utility = self.correlations(backend, z, layer.residual, layer.w)[:, 0]
            # A step lasts as long as its angle, as in the reconstructing form.
            return layer._replace(accumulated=layer.accumulated + self.rate * utility)
        return layer

    def is_due(self, backend: Backend, layer: Layer, time: Array) -> Array | None:
        if not self.sequential:
            return None
        if self.activation == "timer":
            return time % self.interval == 0
        claims = of_dormant(backend, layer.activated_at, layer.accumulated)
        return claims.max() > -math.log(self.initial_norm)

    def interlude(self, backend: Backend, z: Array, layer: Layer, time: Array) -> Layer:
        """The neuron with the best claim activates: on the timer, only if it is still."""
        if self.activation == "threshold":
            best = of_dormant(backend, layer.activated_at, layer.accumulated).argmax()
            return self._activate(backend, z, best, time, layer)
        utility = self.correlations(backend, z, layer.residual, layer.w)[:, 0]
        best = of_dormant(backend, layer.activated_at, utility).argmax()
        still = layer.w[best] @ layer.checked[best] > np.cos(self.rate)
        activate = partial(self._activate, backend, z, best, time)
        layer = layer._replace(checked=layer.w)
        return backend.when(still & (layer.activated_at[best] < 0), activate, layer)

    def _activate(
        self, backend: Backend, z: Array, neuron: Array, time: Array, layer: Layer
    ) -> Layer:
        activated_at = backend.replace(layer.activated_at, neuron, time)
        target = backend.xp.ones_like(layer.residual)
        _, residual = self.fit_outputs(backend, z, target, layer.w, activated_at >= 0)
        return layer._replace(activated_at=activated_at, residual=residual)

    def view(self, backend: Backend, z: Array, layer: Layer) -> View:
        total = backend.gauge(lambda: self.correlations(backend, z, layer.residual, layer.w).sum())
        curves = {"utility": total / self.units}
        if self.sequential:
            curves["residual"] = (layer.residual**2).mean()
            curves["active"] = (layer.activated_at >= 0).sum()
        return View(layer.w, curves)

    def summary(self, backend: Backend, z: Array, layer: Layer) -> Summary:
        per_unit = {"utility": self._utility(backend, z, layer.w)}
        return Summary(per_unit | ({"activated_at": layer.activated_at} if self.sequential else {}))

    def held_out_scores(
        self, backend: Backend, held_out: Callable[[], Array], units: Array
    ) -> dict[str, Array]:
        return {"held_out_utility": self._utility(backend, held_out(), units)}

    def _utility(self, backend: Backend, z: Array, w: Array) -> Array:
        """E[σ(w·z)]: the utility before anything has activated."""
        return self.correlations(backend, z, backend.xp.ones((len(z), 1), z.dtype), w)[:, 0]

    @property
    def longest(self) -> int:
        return self.steps

    def flops(self, steps: int) -> float:
        return 4.0 * self.patches * self.dims * self.units * steps
