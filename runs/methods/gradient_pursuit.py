"""Projection pursuit by plain gradient ascent on the sphere, one unit at a time."""

from dataclasses import dataclass

from runs.arrays import Array
from runs.backends import Backend
from runs.knobs import knob
from runs.methods.base import rate_knob, steps_knob
from runs.methods.deflation import DeflationMethod
from runs.methods.sphere import deflate, lengths, normalise, tangent


@dataclass(frozen=True, kw_only=True)
class GradientPursuit(DeflationMethod):
    name = "gradient-pursuit"
    title = "Gradient pursuit"
    time_label = "gradient steps, cumulative"
    stackable = ("contrast", "rate", "steps", "tolerance")
    keeps_histograms = True

    steps: int = steps_knob(3000, "The most steps for each unit.")
    rate: float = rate_knob(0.3)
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

    def climb(self, on: Backend, z: Array, w: Array, found: Array) -> tuple[Array, Array]:
        (gradient,) = on.patch_mean(lambda z: (on.evaluate(self.contrast, z @ w, 1)[0] @ z,), z)
        if self.deflate == "iterate":
            # The found units pull hard, and would amplify any rounding error in their direction.
            w = deflate(w, found)
        ascent = tangent(w, deflate(gradient, found))
        converged = lengths(on.xp, ascent) < self.tolerance * lengths(on.xp, gradient)
        return normalise(on.xp, w + self.rate * ascent), converged
