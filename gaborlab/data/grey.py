"""Pixels of any type and colour, as grey float32."""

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


def grey_bytes(rgb: Array) -> Floats:
    """Grey rounded to 255ths, so that a browser can hold the very same pixels as bytes."""
    result: Floats = np.floor((_thousandths(rgb) + 500) / 1000) / 255
    return result


def _thousandths(rgb: Array) -> Array:
    """Whole weights keep the sum exact for bytes."""
    total = np.multiply(rgb[..., 0], 299, dtype=np.float32)
    total += np.multiply(rgb[..., 1], 587, dtype=np.float32)
    total += np.multiply(rgb[..., 2], 114, dtype=np.float32)
    return total
