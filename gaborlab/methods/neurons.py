"""What the alternating gradient flows (Kunin et al., 2025) share: a layer of neurons σ(w·z)."""

from dataclasses import dataclass

from gaborlab.backends import Backend
from gaborlab.common.arrays import Array
from gaborlab.methods.base import PcaMethod, Role, State
from gaborlab.methods.knobs import knob
from gaborlab.methods.shared_knobs import patches_knob, rate_knob, units_knob
from gaborlab.methods.sphere import directions, lengths

_POWERS = {"abs": "abs(u)^{}", "relu": "relu(u)^{}", "signed": "sign(u)*abs(u)^{}"}

# Relative to each feature's power. It lets least squares survive dependent features.
_RIDGE = 1e-4


def nonlinearity_knob(default: str) -> str:
    help = "The shape of σ: |u|^α, relu(u)^α or sign(u)|u|^α."
    return knob(
        default,
        help,
        r"\sigma",
        counted=True,
        choices=tuple(_POWERS),
        acts_on="objective",
        only_with=("contrast", ""),
    )


def alpha_knob(default: float) -> float:
    return knob(
        default,
        "The exponent of σ.",
        r"\alpha",
        counted=True,
        positive=True,
        high=8,
        acts_on="objective",
        only_with=("contrast", ""),
    )


def initial_norm_knob() -> float:
    help = "The threshold is log(1 / initial_norm)."
    return knob(1e-6, help, positive=True, high=1, only_with=("activation", "threshold"))


@dataclass(frozen=True, kw_only=True)
class NeuronMethod(PcaMethod[State]):
    time_label = "ascent steps"
    is_fused = True
    role = Role.NONLINEARITY

    nonlinearity: str = nonlinearity_knob("abs")
    alpha: float = alpha_knob(2.0)
    rate: float = rate_knob(0.02, "The angle of each step, in radians.")
    contrast: str = knob(
        "", "Any expression in u as σ, in place of nonlinearity and alpha.", acts_on="objective"
    )
    patches: int = patches_knob(20_000)
    units: int = units_knob(256)

    @property
    def objective(self) -> str:
        return self.contrast or _POWERS[self.nonlinearity].format(self.alpha)

    @property
    def shape(self) -> tuple[int, int]:
        return self.units, self.dims

    @property
    def working_floats(self) -> int:
        return 4 * self.units**2 + self.patches * (3 * self.units + 2 * self.dims)

    def fit_outputs(
        self, backend: Backend, z: Array, target: Array, w: Array, active: Array
    ) -> tuple[Array, Array]:
        """The active neurons' least-squares output weights, and the residual that they leave."""
        xp = backend.xp
        features = xp.where(active, backend.evaluate(self.objective, z @ w.T, 0)[0], 0)
        gram, cross = backend.patch_mean(lambda f, y: (f.T @ f, f.T @ y), features, target)
        power = xp.diagonal(gram)
        scale = xp.sqrt(xp.where(power > 0, power, 1))[:, None]
        system = gram / scale / scale.T + _RIDGE * xp.eye(len(w), dtype=w.dtype)
        outputs = backend.solve(system, cross / scale) / scale
        return outputs, (target - features @ outputs).astype(target.dtype)

    def correlations(self, backend: Backend, z: Array, residual: Array, w: Array) -> Array:
        """E[σ(w·z) r] for each neuron."""
        return backend.response_means(self.objective, w, z, 0, target=residual)[0]

    def input_gradient(
        self, backend: Backend, z: Array, residual: Array, w: Array, outputs: Array
    ) -> Array:
        """E[z σ′(w·z) (r·a)] for each neuron with output weights a."""
        return backend.response_means(self.objective, w, z, 1, gate=(outputs, residual))[0]

    def utility_and_gradient(
        self, backend: Backend, z: Array, residual: Array, w: Array
    ) -> tuple[Array, Array]:
        """|E[σ(w·z) r]|: what a neuron could explain with its output weights best aligned."""
        correlations = self.correlations(backend, z, residual, w)
        aligned = directions(backend.xp, correlations)
        return lengths(backend.xp, correlations), self.input_gradient(
            backend, z, residual, w, aligned
        )


def unexplained(residual: Array, target: Array) -> Array:
    """The share of the target's power that is left in the residual."""
    left, whole = ((rows.astype("float32") ** 2).mean() for rows in (residual, target))
    return left / whole


def of_dormant(backend: Backend, activated_at: Array, claims: Array) -> Array:
    """The claims to activate next, with those of the active neurons below any other."""
    return backend.xp.where(activated_at < 0, claims, -backend.xp.inf)
