"""Projection pursuit by plain gradient ascent on the sphere, one unit at a time."""

from dataclasses import dataclass

from gaborlab.backends import Backend
from gaborlab.common.arrays import Array
from gaborlab.methods.deflation import DeflationMethod
from gaborlab.methods.knobs import knob
from gaborlab.methods.shared_knobs import rate_knob, steps_knob
from gaborlab.methods.sphere import deflate, lengths, normalise, tangent
from wgsl.plans import deflation


@dataclass(frozen=True, kw_only=True)
class GradientPursuit(DeflationMethod):
    name = "gradient-pursuit"
    title = "Gradient pursuit"
    time_label = "gradient steps, cumulative"
    plan = deflation.gradient_pursuit()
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

    def climb(self, backend: Backend, z: Array, w: Array, found: Array) -> tuple[Array, Array]:
        (gradient,) = backend.patch_mean(
            lambda z: (backend.evaluate(self.contrast, z @ w, 1)[0] @ z,), z
        )
        if self.deflate == "iterate":
            # The found units pull hard, and would amplify any rounding error in their direction.
            w = deflate(w, found)
        ascent = tangent(w, deflate(gradient, found))
        converged = lengths(backend.xp, ascent) < self.tolerance * lengths(backend.xp, gradient)
        return normalise(backend.xp, w + self.rate * ascent), converged
