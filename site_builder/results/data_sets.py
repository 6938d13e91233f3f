"""What the data tab shows of the images that the runs were trained on."""

import math
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from gaborlab.common.refusal import Refusal
from gaborlab.data.data_sets import DATA_SETS
from gaborlab.data.image_set import ImageSet
from gaborlab.data.patches import patch_grid, sample_patches
from gaborlab.data.sources import load_images
from gaborlab.data.spectral import whiten_spectrum
from gaborlab.store import Record, Run
from site_builder.results.method_groups import MethodGroup, is_colour, saw_pictures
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
    label: str
    shape: tuple[int, ...]
    kurtosis: float | None
    """Of the pixels of the training patches. None if they were filtered and are no longer here."""
    pictures: Pictures | None
    spectrum: dict[str, Any] | None
    random_kurtosis: float | None
    """Of a random direction among the pixels, if a run worked there."""

    @property
    def length(self) -> int:
        return math.prod(self.shape)


def data_sets(site: Site, groups: list[MethodGroup]) -> list[DataSet]:
    """The most used first."""
    everything = [(group, record) for group in groups for record in group.records]
    everything = [pair for pair in everything if saw_pictures(pair[1])]
    uses = Counter(record.images["fingerprint"] for _, record in everything)
    return [
        _described(site, [pair for pair in everything if pair[1].images["fingerprint"] == images])
        for images, _ in uses.most_common(MOST_DATA_SETS)
    ]


def given_as_rows(groups: list[MethodGroup]) -> list[dict[str, Any]]:
    """The data that were not pictures."""
    sources = {
        group.images_of(record): record.images
        for group in groups
        for record in group.records
        if not saw_pictures(record)
    }
    return [
        {"label": label, "count": rows["statistics"]["count"], "features": rows["features"]}
        for label, rows in sources.items()
    ]


def _described(site: Site, runs: list[tuple[MethodGroup, Record]]) -> DataSet:
    group, record = max(runs, key=lambda pair: _typicality(*pair))
    run, images = group.load(record), _images(site, record)
    shape, kurtosis = record.patch_shape or (), record.images["statistics"]["kurtosis"]
    trained_on = images
    if _was_filtered(record):
        trained_on = images and whiten_spectrum(images)
        is_theirs = trained_on and trained_on.name == record.images["name"]
        kurtosis = trained_on.statistics["kurtosis"] if trained_on and is_theirs else None
    in_pixels = (
        other.metrics.get("random_kurtosis")
        for _, other in runs
        if "dims" not in other.knobs and other.patch_shape == shape
        if _was_filtered(other) == _was_filtered(record) and _sees_them_as_they_are(other)
    )
    pictures = _pictures(site, images, trained_on, shape) if images and trained_on else None
    label = group.images_of(record)
    return DataSet(record, label, shape, kurtosis, pictures, _spectrum(run), next(in_pixels, None))


def _was_filtered(record: Record) -> bool:
    """Whether `whiten_spectrum` had the images before any patch was cut."""
    return any("pixel variance" in step for step in record.images["preprocessing"])


def _sees_them_as_they_are(record: Record) -> bool:
    usual = {"orientation": "upright", "control": "none", "held_out_images": 0}
    return all(record.knobs.get(name, value) == value for name, value in usual.items())


def _typicality(group: MethodGroup, record: Record) -> tuple[object, ...]:
    knobs = record.knobs
    return (
        _sees_them_as_they_are(record),
        "dims" in knobs,
        record is group.shown,
        knobs.get("dims", 0),
    )


def _spectrum(run: Run) -> dict[str, Any] | None:
    if run.spectrum is None or not {"floor", "dims"} <= run.record.knobs.keys():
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


def _pictures(
    site: Site, images: ImageSet, trained_on: ImageSet, shape: tuple[int, ...]
) -> Pictures:
    size = shape[0]
    patches = sample_patches(trained_on, _PATCHES, size, seed=0)
    middles = (patches.min(axis=1, keepdims=True) + patches.max(axis=1, keepdims=True)) / 2
    shapes = np.array([image.shape[:2] for image in images.images])
    return Pictures(
        name=images.name,
        count=len(shapes),
        thumbnails=[
            site.write_named(FOLDER, ".jpg", thumbnail_jpeg(image))
            for image in images.images[:_THUMBNAILS]
        ],
        patches=site.write_named(
            FOLDER, ".png", tiles_png((patches - middles).reshape(-1, *shape))
        ),
        patch_count=_PATCHES,
        positions=int(patch_grid(images, size).ends[-1]),
        separate_positions=int((shapes // size).prod(axis=1).sum()),
        border=images.border,
    )


def _images(site: Site, record: Record) -> ImageSet | None:
    """None if a user's images have moved or changed since the run."""
    if record.images["name"] in DATA_SETS:
        return load_images(site.images(record.images["name"]), is_colour(record))
    try:
        images = load_images(record.images["source"], is_colour(record))
    except Refusal:
        return None
    return images if images.fingerprint == record.images["fingerprint"] else None
