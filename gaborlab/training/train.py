"""Training from Python, on images or on any samples."""

import warnings
from os import PathLike
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from gaborlab.data.data_sets import DATA_SETS
from gaborlab.data.image_set import ImageSet
from gaborlab.data.samples import as_samples
from gaborlab.data.sources import load_images
from gaborlab.methods import Method, configure, method_named, respelled
from gaborlab.methods.knobs import knobs_of
from gaborlab.store import Run
from gaborlab.training.choice import warm_up
from gaborlab.training.job import Data, Job, configure_for_rows, train_alone
from gaborlab.training.result import caveat
from gaborlab.training.rows import Rows
from gaborlab.training.starting import Start
from gaborlab.training.trained import Trained


def train(
    method: str | type[Method[Any]],
    data: ImageSet | str | PathLike[str] | ArrayLike,
    *,
    backend: str = "auto",
    start: Trained | Run | ArrayLike | None = None,
    **knobs: object,
) -> Trained:
    """Train a method, given by its name or as a subclass of `gaborlab.Method`.

    `data` is images, the name or path of some, or an array of N samples × D features. The result's
    `basis` and `filters` are K × D. `start` is an earlier result, or K × D basis functions.

    >>> model = gaborlab.train("fastica", "samples", patch_size=8, dims=12, patches=20_000)
    >>> model.basis.shape
    (12, 64)
    """
    kind, first = method_named(method), None if start is None else Start.of(start)
    are_images = isinstance(data, ImageSet | str | PathLike)
    knobs = respelled(knobs)
    if isinstance(data, ImageSet) and data.is_colour:
        knobs = {"colour": True} | knobs
    if first:
        usable = {k.name for k in knobs_of(kind) if are_images or k.acts_on != "images"}
        usable.add("colour")
        knobs = {name: size for name, size in first.sizes.items() if name in usable} | knobs
    samples: Data
    if are_images:
        configured = configure(kind, knobs)
        warm_up(backend, configured)
        samples = load_images(data, configured.colour)
    else:
        samples = Rows.of(as_samples(data))
        configured = configure_for_rows(kind, knobs, samples)
    source = samples.name if samples.name in DATA_SETS else ""
    if isinstance(data, str | PathLike) and not source:
        source = str(Path(data).expanduser().resolve())
    job = Job(kind.name, configured, source, start=first, sorts_units=False)
    trained = train_alone(job, samples, backend)
    if warning := caveat(trained.diverged_at, trained.per_unit):
        warnings.warn(f"{kind.name}: {warning}", RuntimeWarning, stacklevel=2)
    return trained
