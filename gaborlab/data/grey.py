"""Pixels of any type and colour, as grey or RGB float32."""

from collections.abc import Iterator

import numpy as np

from gaborlab.common.arrays import Array, Floats

TO_GREY = "made grey as 0.299 R + 0.587 G + 0.114 B"


def white_level(dtype: np.dtype[np.generic]) -> int:
    """8-bit and 16-bit pixels have a full scale. Other numbers are taken as they are."""
    return 256**dtype.itemsize - 1 if dtype.kind == "u" and dtype.itemsize <= 2 else 1


def grey(pixels: Array) -> Floats:
    """The last axis holds grey, grey and alpha, RGB or RGBA. White shows through alpha."""
    white = white_level(pixels.dtype)
    channels = np.moveaxis(pixels, -1, 0)
    with np.errstate(over="ignore", invalid="ignore"):
        levels = (
            channels[0].astype(np.float32) if len(channels) < 3 else _thousandths(pixels) / 1000
        )
        levels /= white
        if len(channels) in (2, 4):
            levels += (1 - channels[-1].astype(np.float32) / white) * (1 - levels)
    result: Floats = levels
    return result


def planes_of(pixels: Array, colour: bool) -> Iterator[Floats]:
    """The one grey plane, or red, green and blue, which for grey pixels are all the same."""
    count = pixels.shape[-1]
    alpha = [count - 1] * (count in (2, 4))
    for channel in range(3 if colour else 1):
        yield grey(pixels[..., [channel, *alpha]] if colour and count > 2 else pixels)


def rgb(pixels: Array) -> Floats:
    return np.stack(list(planes_of(pixels, colour=True)), axis=-1)


def has_colour(image: Floats) -> bool:
    return image.ndim == 3 and bool((image != image[..., :1]).any())


def grey_bytes(pixels: Array) -> Floats:
    """Grey rounded to 255ths, so that a browser can hold the very same pixels as bytes."""
    result: Floats = np.floor((_thousandths(pixels) + 500) / 1000) / 255
    return result


def _thousandths(pixels: Array) -> Array:
    """Whole weights keep the sum exact for bytes."""
    total = np.multiply(pixels[..., 0], 299, dtype=np.float32)
    total += np.multiply(pixels[..., 1], 587, dtype=np.float32)
    total += np.multiply(pixels[..., 2], 114, dtype=np.float32)
    return total
