"""From images, or from rows of samples, to the data that a method assumes."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

import numpy as np

from gaborlab.common.arrays import Floats
from gaborlab.common.memory import require_memory
from gaborlab.common.random import Stream
from gaborlab.common.refusal import Refusal
from gaborlab.data.controls import split, with_control
from gaborlab.data.data_sets import DATA_SETS
from gaborlab.data.flattened import are_patches
from gaborlab.data.image_set import ImageSet
from gaborlab.data.patches import Patches, patch_grid, row_grid, sample_patches
from gaborlab.data.sources import load_images
from gaborlab.data.spectral import PIXEL_VARIANCE, whiten_spectrum
from gaborlab.data.whitening import (
    PrincipalComponents,
    Space,
    Spreads,
    column_spreads,
    principal_components,
)
from gaborlab.methods.base import Method, PcaMethod

T = TypeVar("T")

_PATCHES_FOR_ANALYSIS = 20_000
_MOST_HELD_OUT = 200_000
_HELD_OUT_FOR_EACH_PATCH = 20

# Checkpoints are held several times over, and a run of unknown length has more of them.
_COPIES_OF_THE_UNITS = 600


@dataclass(frozen=True, eq=False)
class Prepared:
    data: Any
    """What the method's steps read."""
    samples: Floats
    """Rows in the method's space, for analysis."""
    space: Space
    preprocessing: tuple[str, ...] = ()
    spectrum: Floats | None = None


class Preparer:
    """Keeps the last result of each stage, so that consecutive runs share what they can."""

    def __init__(self) -> None:
        self._last: dict[str, tuple[Hashable, Any]] = {}

    def prepare(self, method: Method[Any], images: ImageSet) -> Prepared:
        self._make_room(method)
        images, _ = self._split(method, images)
        if not isinstance(method, PcaMethod):
            samples = sample_patches(images, _PATCHES_FOR_ANALYSIS, method.patch_size, method.seed)
            space = Space.of_pixels(method.patch_values)
            grid = patch_grid(images, method.patch_size)
            return Prepared(grid, samples, space, images.preprocessing)
        sample = (images, method.patches, method.patch_size, method.seed)
        patches = Patches(patch_grid(images, method.patch_size), method.patches, method.seed)
        projection = (sample, method.dims, method.floor, method.whiten)
        components = self._reuse("components", sample, lambda: principal_components(patches))
        prepared = self._reuse("z", projection, lambda: _project(method, patches, components))
        return replace(prepared, preprocessing=images.preprocessing + prepared.preprocessing)

    def held_out(self, method: Method[Any], images: ImageSet, prepared: Prepared) -> Floats:
        """Fresh patches, of the held-out images if there are any, in the training set's space."""
        count = min(_MOST_HELD_OUT, _HELD_OUT_FOR_EACH_PATCH * len(prepared.samples))
        grid = patch_grid(self._split(method, images)[1], method.patch_size)
        patches = Patches(grid, count, method.seed, Stream.HELD_OUT)
        return self._reuse("held out", prepared.space, lambda: prepared.space.project(patches))

    def _make_room(self, method: Method[Any]) -> None:
        try:
            require_room(method, method.patch_values)
        except Refusal:
            # What was kept only saves time, so it must not be what a run is refused for.
            self._last.clear()
            require_room(method, method.patch_values)

    def _split(self, method: Method[Any], images: ImageSet) -> tuple[ImageSet, ImageSet]:
        control = (self._as_assumed(method, images), method.control, method.seed)
        parts = (
            self._reuse("control", control, lambda: with_control(*control)),
            method.held_out_images,
        )
        return self._reuse("split", parts, lambda: split(*parts))

    def _as_assumed(self, method: Method[Any], images: ImageSet) -> ImageSet:
        turned = self._oriented(load_images(images, method.colour), method.orientation)
        # Sparse coding needs a flat spectrum. With one, the others too find better Gabors in
        # photographs, but they take the named data sets as those were published.
        if isinstance(method, PcaMethod) and images.name in DATA_SETS:
            return turned
        return self._reuse("spectrum", turned, lambda: whiten_spectrum(turned))

    def _oriented(self, images: ImageSet, orientation: str) -> ImageSet:
        if orientation == "upright":
            return images

        def turned() -> ImageSet:
            turn = np.rot90 if orientation == "rotated" else partial(np.swapaxes, axis1=0, axis2=1)
            steps = (*images.preprocessing, orientation)
            return replace(images, images=list(map(turn, images.images)), preprocessing=steps)

        return self._reuse("orientation", (images, orientation), turned)

    def _reuse(self, stage: str, key: Hashable, make: Callable[[], T]) -> T:
        if stage not in self._last or self._last[stage][0] != key:
            self._last.pop(stage, None)
            self._last[stage] = key, make()
        kept: T = self._last[stage][1]
        return kept


def defaults_for_samples(kind: type[Method[Any]], samples: Floats) -> dict[str, object]:
    """The knobs whose defaults follow from an array of samples."""
    if not issubclass(kind, PcaMethod):
        return {}
    # Pictures have only sparse sources, and their faintest components are noise. Not so a mixture.
    for_pictures = {
        name: getattr(kind, name) for name in ("floor", "extended") if hasattr(kind, name)
    }
    for_pictures["dims"] = min(kind.dims, samples.shape[1])
    return {"patches": len(samples), **(for_pictures if are_patches(samples) else {})}


def prepare_samples(method: Method[Any], samples: Floats) -> Prepared:
    """The space's answers are in the samples' own units, and do not depend on what those are."""
    require_room(method, samples.shape[1])
    rows = samples[: method.patches] if isinstance(method, PcaMethod) else samples
    spreads = column_spreads(rows)
    keeps_ratios = (isinstance(method, PcaMethod) and not method.whiten) or are_patches(rows)
    steps = () if keeps_ratios else ("each column divided by its standard deviation",)
    if isinstance(method, PcaMethod):
        components = principal_components(rows, 1.0 if keeps_ratios else spreads)
        prepared = _project(method, rows, components)
    else:
        prepared = _scale(rows, 1.0 if keeps_ratios else spreads)
    return replace(prepared, preprocessing=steps + prepared.preprocessing)


def _scale(rows: Floats, spreads: Spreads) -> Prepared:
    """Centred, at the variance that sparse coding's constants assume."""
    mean, features = rows.mean(axis=0, dtype=np.float64), rows.shape[1]
    if (rows == rows[0]).all():
        raise Refusal("The samples are all the same, so there is nothing to learn from them.")
    z = ((rows - mean.astype(rows.dtype)) / spreads).astype(np.float32, order="C")
    scale = float(np.sqrt(np.einsum("ij,ij", z, z, dtype=np.float64) / z.size / PIXEL_VARIANCE))
    z /= scale
    space = Space(mean, np.eye(features), np.full(features, scale), spreads)
    return Prepared(row_grid(z), z, space, (f"centred and scaled to variance {PIXEL_VARIANCE}",))


def require_room(method: Method[Any], features: int) -> None:
    units, dims = method.shape
    rows = method.patches if isinstance(method, PcaMethod) else _PATCHES_FOR_ANALYSIS
    floats = rows * dims + 8 * features**2 + _COPIES_OF_THE_UNITS * units * dims
    remedy = "Lower patches, units, dims, batch or patch_size."
    require_memory(4 * (floats + method.working_floats), f"This {method.name} run", remedy)


def _project(
    method: PcaMethod[Any], rows: Floats | Patches, components: PrincipalComponents
) -> Prepared:
    space = components.space(method.dims, method.floor, method.whiten)
    z = space.project(rows)
    scaling = "whitened" if method.whiten else "put on one scale"
    steps = (f"patches centred, reduced to {method.dims} principal components and {scaling}",)
    return Prepared(z, z, space, steps, components.variances)
