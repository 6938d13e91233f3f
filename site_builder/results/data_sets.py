"""What the data tab shows of the images that the runs were trained on."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from gaborlab.common.refusal import Refusal
from gaborlab.data.data_sets import DATA_SETS
from gaborlab.data.image_set import ImageSet
from gaborlab.data.patches import as_tiles, patch_grid, sample_patches
from gaborlab.data.sources import load_images
from gaborlab.store import Record, Run
from site_builder.results.method_groups import MethodGroup
from site_builder.results.pictures import thumbnail_jpeg, tiles_png
from site_builder.results.run_files import FOLDER, numbers
from site_builder.site import Site

MOST_DATA_SETS = 6
_THUMBNAILS = 10
_PATCHES = 144


@dataclass(frozen=True)
class Pictures:
    name: str
    """Of the images in the pictures, which are the samples where a data set cannot be had."""
    count: int
    thumbnails: list[str]
    patches: str
    patch_count: int
    positions: int
    separate_positions: int
    """How many patches fit without overlapping."""
    border: int


@dataclass(frozen=True)
class DataSet:
    record: Record
    """A run on these images, whose record describes them."""
    pictures: Pictures | None
    spectrum: dict[str, Any] | None
    random_kurtosis: float | None
    """Of a random direction among the pixels, if a run worked there."""


def data_sets(site: Site, groups: list[MethodGroup]) -> list[DataSet]:
    """The most used first."""
    everything = [(group, record) for group in groups for record in group.records]
    uses = Counter(record.images["fingerprint"] for _, record in everything)
    described = []
    for fingerprint, _ in uses.most_common(MOST_DATA_SETS):
        runs = [pair for pair in everything if pair[1].images["fingerprint"] == fingerprint]
        group, record = max(runs, key=lambda pair: _typicality(*pair))
        size = record.knobs["patch_size"]
        in_pixels = (
            run.metrics.get("random_kurtosis")
            for _, run in runs
            if "dims" not in run.knobs and run.knobs["patch_size"] == size
            # Not if the images were filtered first, as a user's own always are.
            if run.images["name"] in DATA_SETS
            if run.images["preprocessing"] == record.images["preprocessing"][:-1]
        )
        pictures = _pictures(site, record)
        described.append(
            DataSet(record, pictures, _spectrum(group.load(record)), next(in_pixels, None))
        )
    return described


def _typicality(group: MethodGroup, record: Record) -> tuple[object, ...]:
    knobs = record.knobs
    upright = knobs["orientation"] == "upright"
    return "dims" in knobs, upright, record is group.shown, knobs.get("dims", 0)


def _spectrum(run: Run) -> dict[str, Any] | None:
    if run.spectrum is None:
        return None
    shares, floor = run.spectrum / run.spectrum[0], run.record.knobs["floor"]
    dims = run.record.knobs["dims"]
    return {
        "chart": {
            "series": [{"x": list(range(1, len(shares) + 1)), "y": numbers(shares)}],
            "x": {"label": "principal component"},
            "y": {"label": "variance", "type": "log"},
            "rules": [{"x": dims, "label": f"M = {dims}"}, {"y": floor, "label": "floor"}][
                : 1 + (floor > 0)
            ],
            "height": 400,
        },
        "floor": floor,
        "floored": int((shares < floor).sum()),
        "dims": dims,
        "kept": run.record.metrics["variance_kept"],
    }


def _pictures(site: Site, record: Record) -> Pictures | None:
    images = _images(site, record)
    if images is None:
        return None
    size = record.knobs["patch_size"]
    patches = sample_patches(images, _PATCHES, size, record.knobs["seed"])
    middles = (patches.min(axis=1, keepdims=True) + patches.max(axis=1, keepdims=True)) / 2
    shapes = np.array([image.shape for image in images.images])
    return Pictures(
        name=images.name,
        count=len(shapes),
        thumbnails=[
            site.write_named(FOLDER, ".jpg", thumbnail_jpeg(image))
            for image in images.images[:_THUMBNAILS]
        ],
        patches=site.write_named(FOLDER, ".png", tiles_png(as_tiles(patches - middles))),
        patch_count=_PATCHES,
        positions=int(patch_grid(images, size).ends[-1]),
        separate_positions=int((shapes // size).prod(axis=1).sum()),
        border=images.border,
    )


def _images(site: Site, record: Record) -> ImageSet | None:
    """None if a user's images have moved or changed since the run."""
    if record.images["name"] in DATA_SETS:
        return site.images(record.images["name"])
    try:
        images = load_images(record.images["source"])
    except Refusal:
        return None
    return images if images.fingerprint == record.images["fingerprint"] else None
