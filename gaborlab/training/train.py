"""Training from Python, on images or on any samples, with plain arrays as the result."""

import warnings
from dataclasses import dataclass
from os import PathLike

import numpy as np
from numpy.typing import ArrayLike

from gaborlab.common.arrays import Array, Floats, Integers
from gaborlab.common.refusal import Refusal
from gaborlab.data.image_set import ImageSet
from gaborlab.data.sources import load_images
from gaborlab.methods import Method, configure, method_named
from gaborlab.methods.base import PcaMethod
from gaborlab.training.driver import train_on
from gaborlab.training.preparation import Preparer, prepare_samples
from gaborlab.training.result import caveat


@dataclass(frozen=True, eq=False)
class Trained:
    """K units over D features, in the order in which the method holds them."""

    basis: Floats
    """K × D: what each unit adds to a sample."""
    filters: Floats
    """K × D: the units' responses are (samples − mean) @ filters.T."""
    mean: Floats
    outputs: Floats | None
    """K × D output vectors, for the methods that reconstruct."""
    steps: Integers
    """The times of the T checkpoints."""
    history: Floats
    """T × K × D: the basis at each of them."""
    curves: dict[str, Floats]
    per_unit: dict[str, Array]
    converged: bool | None
    """None for a method that has no stopping rule."""
    diverged_at: int | None
    """Where set, the other fields are those of the step before."""


def train(
    method: str,
    data: ImageSet | str | PathLike[str] | ArrayLike,
    *,
    backend: str = "auto",
    **knobs: object,
) -> Trained:
    """Train a method on images, on the name or path of some, or on a samples × features array."""
    if isinstance(data, ImageSet | str | PathLike):
        configured = configure(method, knobs)
        images = data if isinstance(data, ImageSet) else load_images(data)
        prepared = Preparer().prepare(configured, images)
    else:
        samples = _read_samples(data)
        configured = _configure_for(samples, method, knobs)
        prepared = prepare_samples(configured, samples)
    training, space = train_on(configured, prepared.data, backend), prepared.space
    if warning := caveat(training.diverged_at, training.per_unit):
        warnings.warn(f"{method}: {warning}", RuntimeWarning, stacklevel=2)
    history = space.basis_functions(training.units)
    filters = training.units if training.filters is None else training.filters
    return Trained(
        basis=history[-1],
        filters=space.filters(filters[-1]),
        mean=space.mean,
        outputs=None if training.outputs is None else space.basis_functions(training.outputs),
        steps=training.steps,
        history=history,
        curves=training.curves,
        per_unit=training.per_unit,
        converged=training.converged,
        diverged_at=training.diverged_at,
    )


def _read_samples(data: ArrayLike) -> Floats:
    samples = np.asarray(data)
    if samples.dtype.kind not in "biuf" or samples.ndim != 2 or 0 in samples.shape:
        raise Refusal(
            f"The data must be real numbers, samples × features, not {samples.dtype} of shape "
            f"{samples.shape}. For a stack of images, pass load_images(stack)."
        )
    if not np.isfinite(samples).all():
        row = np.argwhere(~np.isfinite(samples))[0, 0]
        raise Refusal(f"Sample {row} holds NaN or infinity.")
    return samples.astype(np.result_type(samples, np.float32), copy=False)


def _configure_for(samples: Floats, name: str, knobs: dict[str, object]) -> Method[object]:
    count, features = samples.shape
    for knob in knobs.keys() & {"patch_size", "orientation", "control", "held_out_images"}:
        raise Refusal(f"{knob} is for images; these data are already samples.")
    if issubclass(method_named(name), PcaMethod):
        knobs = {"patches": count} | knobs
    method = configure(name, knobs, features)
    if isinstance(method, PcaMethod) and method.patches > count:
        raise Refusal(f"patches is {method.patches:,}, but there are only {count:,} samples.")
    return method
