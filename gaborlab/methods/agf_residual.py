"""Neurons that climb their utility for reconstructing the patch, and activate one by one."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gaborlab.backends import Backend
from gaborlab.common.arrays import Array
from gaborlab.methods.base import Summary, View
from gaborlab.methods.knobs import knob
from gaborlab.methods.neurons import (
    NeuronMethod,
    initial_norm_knob,
    nonlinearity_knob,
    of_dormant,
    unexplained,
)
from gaborlab.methods.shared_knobs import dims_knob, steps_knob
from gaborlab.methods.sphere import turn


class Network(NamedTuple):
    w: Array
    outputs: Array
    residual: Array
    activated_at: Array
    """−1 while dormant."""
    utility: Array
    """For an active neuron, its utility when it activated."""
    accumulated: Array


@dataclass(frozen=True, kw_only=True)
class AgfResidual(NeuronMethod[Network]):
    name = "agf-residual"
    title = "Neurons on a changing residual"

    dims: int = dims_knob(64)
    nonlinearity: str = nonlinearity_knob("relu")
    steps: int = steps_knob(15_000)
    interval: int = knob(
        50,
        "Steps between activations on the timer.",
        counted=True,
        positive=True,
        only_with=("activation", "timer"),
    )
    activation: str = knob(
        "timer",
        "The most useful neuron activates on a timer, or any whose accumulated utility has passed "
        "a threshold.",
        choices=("timer", "threshold"),
    )
    initial_norm: float = initial_norm_knob()
    joint: int = knob(
        0, "Steps in which all active input and output weights train, after each activation."
    )

    def start(self, z: Array, w: Array) -> Network:
        zeros = np.zeros(self.units, np.float32)
        return Network(w, np.zeros_like(w), z, np.full(self.units, -1, np.int32), zeros, zeros)

    def step(self, backend: Backend, z: Array, net: Network, time: Array) -> Network:
        xp, dormant = backend.xp, net.activated_at < 0
        utility, gradient = self.utility_and_gradient(backend, z, net.residual, net.w)
        return net._replace(
            w=xp.where(dormant[:, None], turn(xp, net.w, gradient, self.rate), net.w),
            utility=xp.where(dormant, utility, net.utility),
            # A step lasts as long as its angle, so a smaller one follows the same flow more finely.
            accumulated=net.accumulated + self.rate * utility,
        )

    def is_moving(self, net: Network) -> Array:
        return net.activated_at.min() < 0

    def is_due(self, backend: Backend, net: Network, time: Array) -> Array:
        if self.activation == "timer":
            return time % self.interval == 0
        return self._claims(backend, net).max() > -math.log(self.initial_norm)

    def interlude(self, backend: Backend, z: Array, net: Network, time: Array) -> Network:
        """The neuron with the best claim activates."""
        activated_at = backend.replace(net.activated_at, self._claims(backend, net).argmax(), time)
        return self._minimise_cost(backend, z, net._replace(activated_at=activated_at))

    def _claims(self, backend: Backend, net: Network) -> Array:
        claims = net.utility if self.activation == "timer" else net.accumulated
        return of_dormant(backend, net.activated_at, claims)

    def _minimise_cost(self, backend: Backend, z: Array, net: Network) -> Network:
        active = net.activated_at >= 0

        def refit(net: Network) -> Network:
            outputs, residual = self.fit_outputs(backend, z, z, net.w, active)
            return net._replace(outputs=outputs, residual=residual)

        def train_jointly(_: Array, net: Network) -> Network:
            descent = self.input_gradient(backend, z, net.residual, net.w, net.outputs)
            moved = turn(backend.xp, net.w, descent, self.rate)
            return refit(net._replace(w=backend.xp.where(active[:, None], moved, net.w)))

        return backend.repeat(self.joint, train_jointly, refit(net))

    def view(self, backend: Backend, z: Array, net: Network) -> View:
        dormant = net.activated_at < 0
        curves = {
            "utility": backend.xp.where(dormant, net.utility, 0).max(),
            "residual": unexplained(net.residual, z),
            "active": (~dormant).sum(),
        }
        return View(net.w, curves)

    def summary(self, backend: Backend, z: Array, net: Network) -> Summary:
        return Summary({"utility": net.utility, "activated_at": net.activated_at}, net.outputs)

    @property
    def longest(self) -> int:
        return self.steps

    def flops(self, steps: int) -> float:
        if self.activation == "timer":
            steps = min(steps, self.units * self.interval)
        return 8.0 * self.patches * self.dims * self.units * (steps + self.joint * self.units)
