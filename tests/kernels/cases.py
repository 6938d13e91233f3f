"""Small runs of every live method, with what the batch method makes of each."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from gaborlab.data.image_set import ImageSet
from gaborlab.data.patches import patch_grid, sample_patches
from gaborlab.data.sources import load_images
from gaborlab.data.spectral import whiten_spectrum
from gaborlab.data.whitening import principal_components
from gaborlab.methods import configure
from gaborlab.training.driver import train_on
from gaborlab.training.plan_stepping import start_plan
from wgsl import compile_objective


@cache
def planted(count, dims):
    """Whitened mixtures of sparse sources, on which no method's path is chaotic."""
    rng = np.random.default_rng(dims)
    samples = rng.laplace(size=(count, dims)) @ (np.eye(dims) + 0.2 * rng.normal(size=(dims, dims)))
    return principal_components(samples).space(dims).project(samples)


@cache
def photographs():
    """Small, because they reach the browser as text, and each of its own size."""
    whole = load_images("samples").images
    crops = [image[100 : 140 + index, 200 : 260 - index] for index, image in enumerate(whole)]
    return whiten_spectrum(ImageSet("crops", crops, border=2))


def patches(count, size):
    return sample_patches(photographs(), count, size)


@dataclass
class Case:
    name: str
    knobs: dict

    @cached_property
    def method(self):
        return configure(self.name, self.knobs)

    @cached_property
    def data(self):
        if self.name == "sparsenet":
            return patch_grid(photographs(), self.method.patch_size)
        return planted(self.method.patches, self.method.dims)

    @cached_property
    def batch(self):
        return train_on(self.method, self.data)

    def start(self, **forced):
        return start_plan(
            self.method, self.data, self.method.first_units(self.method.shape[1]), **forced
        )

    def finish(self, **forced):
        run = self.start(**forced)
        while (seen := run.snapshot()).found < len(seen.units) and not seen.diverged:
            run.advance(min(50, self.method.longest - seen.step))
        return seen


def browser_request(method):
    """What the browser's engine starts from, but for the data."""
    return {
        "method": method.name,
        "objective": compile_objective(method.objective).wgsl,
        "starts": method.first_units(method.shape[1]),
        "settings": method.plan_settings,
    }


# No size is a multiple of a tile, and each G′ but the first is not zero at 0, where the padding is.
_SIZES = {"patches": 1501, "dims": 11, "seed": 2_000_000_011}
_LOPSIDED = "-log(cosh(u - 0.3))"

CASES = {
    case.name: case
    for case in [
        Case("gradient-pursuit", _SIZES | {"rate": 1, "steps": 90}),
        Case("pursuit", _SIZES | {"contrast": _LOPSIDED, "units": 9}),
        Case("fastica", _SIZES | {"contrast": _LOPSIDED, "units": 9, "steps": 12}),
        Case("hebbian", _SIZES | {"contrast": "u^4/4 + u", "units": 7, "batch": 203, "steps": 25}),
        Case("infomax", _SIZES | {"contrast": f"2 * {_LOPSIDED}", "batch": 37, "steps": 60}),
        Case("agf", _SIZES | {"contrast": "softplus(u)^2.5", "units": 19, "steps": 20}),
        Case(
            "sparsenet",
            {"contrast": "-log(1 + (u - 0.1)^2)", "patch_size": 5, "units": 30, "seed": 3}
            | {"batch": 22, "steps": 8, "inference_steps": 40},
        ),
    ]
}


def assert_same_units(live, batch, tolerance=3e-4):
    """Up to sign, which the batch driver aligns between checkpoints."""
    signs = np.sign((live * batch).sum(axis=1, keepdims=True))
    np.testing.assert_allclose(live * signs, batch, atol=tolerance)
