"""What the alternating gradient flows (Kunin et al., 2025) share: a layer of neurons σ(w·z)."""

from dataclasses import dataclass

from runs.arrays import Array
from runs.backends import Backend
from runs.knobs import knob
from runs.methods.base import PcaMethod, State, patches_knob, rate_knob, units_knob
from runs.methods.sphere import directions, lengths

_POWERS = {"abs": "abs(u)^{}", "relu": "relu(u)^{}", "signed": "sign(u)*abs(u)^{}"}

# Relative to each feature's power. It lets least squares survive dependent features.
_RIDGE = 1e-4


def nonlinearity_knob(default: str) -> str:
    help = "The shape of σ: |u|^α, relu(u)^α or sign(u)|u|^α."
    return knob(default, help, r"\sigma", counted=True, choices=tuple(_POWERS))


def alpha_knob(default: float) -> float:
    return knob(default, "The exponent of σ.", r"\alpha", counted=True, positive=True, high=8)


@dataclass(frozen=True, kw_only=True)
class NeuronMethod(PcaMethod[State]):
    time_label = "ascent steps"

    nonlinearity: str = nonlinearity_knob("abs")
    alpha: float = alpha_knob(2.0)
    rate: float = rate_knob(0.02, "The angle of each step, in radians.")
    contrast: str = knob("", "Any expression in u as σ, in place of nonlinearity and alpha.")
    patches: int = patches_knob(20_000)
    units: int = units_knob(256)

    @property
    def sigma(self) -> str:
        return self.contrast or _POWERS[self.nonlinearity].format(self.alpha)

    @property
    def shape(self) -> tuple[int, int]:
        return self.units, self.dims

    @property
    def working_floats(self) -> int:
        return 4 * self.units**2 + self.patches * (3 * self.units + 2 * self.dims)

    def fit_outputs(
        self, on: Backend, z: Array, target: Array, w: Array, active: Array
    ) -> tuple[Array, Array]:
        """The active neurons' least-squares output weights, and the residual that they leave."""
        xp = on.xp
        features = xp.where(active, on.evaluate(self.sigma, z @ w.T, 0)[0], 0)
        gram, cross = on.patch_mean(lambda f, y: (f.T @ f, f.T @ y), features, target)
        power = xp.diagonal(gram)
        scale = xp.sqrt(xp.where(power > 0, power, 1))[:, None]
        system = gram / scale / scale.T + _RIDGE * xp.eye(len(w), dtype=w.dtype)
        outputs = on.solve(system, cross / scale) / scale
        return outputs, target - features @ outputs

    def correlations(self, on: Backend, z: Array, residual: Array, w: Array) -> Array:
        """E[σ(w·z) r] for each neuron."""

        def sums(z: Array, residual: Array) -> tuple[Array]:
            return (on.evaluate(self.sigma, w @ z.T, 0)[0] @ residual,)

        return on.patch_mean(sums, z, residual)[0]

    def input_gradient(
        self, on: Backend, z: Array, residual: Array, w: Array, outputs: Array
    ) -> Array:
        """E[z σ′(w·z) (r·a)] for each neuron with output weights a."""

        def sums(z: Array, residual: Array) -> tuple[Array]:
            return ((on.evaluate(self.sigma, w @ z.T, 1)[0] * (outputs @ residual.T)) @ z,)

        return on.patch_mean(sums, z, residual)[0]

    def utility_and_gradient(
        self, on: Backend, z: Array, residual: Array, w: Array
    ) -> tuple[Array, Array]:
        """|E[σ(w·z) r]|: what a neuron could explain with its output weights best aligned."""
        correlations = self.correlations(on, z, residual, w)
        aligned = directions(on.xp, correlations)
        return lengths(on.xp, correlations), self.input_gradient(on, z, residual, w, aligned)


def unexplained(residual: Array, target: Array) -> Array:
    """The share of the target's power that is left in the residual."""
    return (residual * residual).mean() / (target * target).mean()
