"""Turns the name of a data set, or a path, into images."""

import sys
from pathlib import Path

from runs.data.data_sets import DATA_SETS
from runs.data.download import MissingData
from runs.data.image_set import ImageSet
from runs.refusal import Refusal

__all__ = ["MissingData", "load_images", "load_or_samples"]


def load_images(source: str | Path = "olshausen") -> ImageSet:
    """Load `olshausen`, `cifar10`, `samples`, or the images at a path."""
    if isinstance(source, str) and source in DATA_SETS:
        return DATA_SETS[source]()
    raise Refusal(f"{source} is not a data set.")


def load_or_samples(name: str) -> ImageSet:
    """The named data set, or else `samples`, under its own name, with a note of why."""
    try:
        return load_images(name)
    except MissingData as missing:
        print(f"{missing}\nUsing the sample photographs in its place.", file=sys.stderr)
        return load_images("samples")
