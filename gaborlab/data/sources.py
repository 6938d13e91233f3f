"""Turns the name of a data set, or a path, into images."""

import os
import sys
from dataclasses import replace
from difflib import get_close_matches
from functools import partial
from pathlib import Path

from numpy.typing import ArrayLike

from gaborlab.common.refusal import Refusal
from gaborlab.data.data_sets import DATA_SETS
from gaborlab.data.download import MissingData
from gaborlab.data.grey import has_colour
from gaborlab.data.image_set import ImageSet

__all__ = ["MissingData", "load_images", "load_or_samples"]


def load_images(
    source: ImageSet | str | os.PathLike[str] | ArrayLike = "olshausen",
    colour: bool | None = None,
    *,
    color: bool | None = None,
) -> ImageSet:
    """Load `olshausen`, `cifar10` or `samples`, or the images at a path or in arrays.

    Each of the result's `images` is rows × columns, or with `colour`, rows × columns × 3. Images
    that are already loaded stay as they are, unless `colour` asks for the other kind.

    >>> gaborlab.load_images("samples", colour=True).images[1].shape
    (512, 512, 3)
    """
    colour = color if colour is None else colour
    if isinstance(source, ImageSet):
        return source if colour in (None, source.is_colour) else source.counterpart
    images = _read(source, bool(colour))
    if colour and not any(map(has_colour, images.images)):
        raise Refusal(
            f"{'The array' if images.name == 'array' else images.name} holds only grey images, "
            "so there is no colour to learn. Leave colour off."
        )
    if isinstance(source, str | os.PathLike) and source not in DATA_SETS:
        source = Path(source).expanduser().absolute()
    return replace(images, read_again=partial(load_images, source))


def _read(source: str | os.PathLike[str] | ArrayLike, colour: bool) -> ImageSet:
    if isinstance(source, str) and source in DATA_SETS:
        return DATA_SETS[source](colour)
    from gaborlab.data.own_images import images_at, images_of

    if not isinstance(source, str | os.PathLike):
        return images_of(source, colour)
    path = Path(source).expanduser()
    if source == "" or not path.exists():
        close = get_close_matches(path.name.lower(), DATA_SETS, n=1)
        hint = (
            f"Did you mean {close[0]}?" if close else f"The data sets are {', '.join(DATA_SETS)}."
        )
        raise Refusal(f"{str(source)!r} is not a data set, a file or a folder. {hint}")
    # A folder that happens to be called cifar10 must not pass for the data set.
    name = path.resolve().name
    return images_at(path, f"./{name}" if name in DATA_SETS else name, colour)


def load_or_samples(name: str) -> ImageSet:
    """The named data set, or else `samples`, under its own name, with a note of why."""
    try:
        return load_images(name)
    except MissingData as missing:
        print(f"{missing}\nUsing the sample photographs in its place.", file=sys.stderr)
        return load_images("samples")
