"""Projection pursuit by plain gradient ascent on the sphere, one unit at a time."""

from dataclasses import dataclass

from gaborlab.backends import Backend
from gaborlab.common.arrays import Array, Namespace
from gaborlab.methods.deflation import DeflationMethod, Search, Stride
from gaborlab.methods.knobs import knob
from gaborlab.methods.shared_knobs import rate_knob, steps_knob
from gaborlab.methods.sphere import deflate, lengths, normalise, tangent
from wgsl.objective import HEADING
from wgsl.plans import deflation
from wgsl.plans.deflation import AUTO_RATE


@dataclass(frozen=True, kw_only=True)
class GradientPursuit(DeflationMethod):
    name = "gradient-pursuit"
    title = "Gradient pursuit"
    time_label = "gradient steps, cumulative"
    plan = deflation.gradient_pursuit()
    stackable = ("contrast", "rate", "steps", "tolerance")
    keeps_histograms = True

    steps: int = steps_knob(3000, "The most steps for each unit.")
    rate: float = rate_knob(0.3, can_be_auto=True)
    tolerance: float = knob(
        1e-3,
        "A unit is done when the part of its gradient that can move it is below this share.",
        high=1,
    )
    deflate: str = knob(
        "iterate",
        "What is kept orthogonal to the found units. The gradient alone is not enough.",
        choices=("iterate", "gradient"),
    )

    def climb(self, backend: Backend, z: Array, search: Search) -> tuple[Array, Stride, Array]:
        xp, w, found, last = backend.xp, search.w, search.found, search.last
        order = HEADING if isinstance(self.rate, str) else 1
        (gradient,) = backend.patch_mean(
            lambda z: (backend.evaluate(self.contrast, z @ w, order)[0] @ z,), z
        )
        if self.deflate == "iterate":
            # The found units pull hard, and would amplify any rounding error in their direction.
            w = deflate(w, found)
        ascent = tangent(w, deflate(gradient, found))
        size = lengths(xp, ascent)
        converged = (size < self.tolerance * lengths(xp, gradient)) & (size <= last.size)
        rate: Array = self.rate
        if isinstance(rate, str):
            rate = _own_rate(xp, ascent, size, last)
            # On a kink the gradient never vanishes, but the steps across it do.
            converged = converged | (rate * size < AUTO_RATE["SMALLEST_ANGLE"])
            # A long step may have landed on the top, and the last unit's ascent is only rounding.
            rate = xp.where(converged | (search.count == self.dims - 1), 0, rate)
        stride = Stride(size, ascent, xp.asarray(rate, size.dtype))
        return normalise(xp, w + rate * ascent), stride, converged


def _own_rate(xp: Namespace, ascent: Array, size: Array, last: Stride) -> Array:
    """It falls when the gradient turns back, and otherwise grows."""
    size = xp.maximum(size, 1e-30)
    change = xp.where(ascent @ last.heading < 0, AUTO_RATE["SLOWER"], AUTO_RATE["FASTER"])
    carried = last.rate * change.astype(size.dtype)
    rate = xp.where(last.rate > 0, carried, AUTO_RATE["FIRST_ANGLE"] / size)
    return xp.minimum(rate, AUTO_RATE["LARGEST_ANGLE"] / size)
