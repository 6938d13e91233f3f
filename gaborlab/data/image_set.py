"""A named set of images, all grey or all RGB."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gaborlab.common.arrays import Floats
from gaborlab.common.refusal import Refusal

MAX_PIXELS = 2**31 - 1
"""Pixels are indexed by 32-bit integers, as they are on a GPU."""
_PIXELS_IN_CACHE = 2**15


@dataclass(frozen=True, eq=False)
class ImageSet:
    name: str
    """A data set's name, or the last part of the path that the images came from."""
    images: Sequence[Floats]
    """Float32, of any sizes: rows × columns, or rows × columns × 3."""
    border: int = 0
    """Pixels along each edge that no patch may touch."""
    spectrally_whitened: bool = False
    preprocessing: tuple[str, ...] = ()
    """What was done to the files' pixels, in order, for the record of a run."""
    origins: Sequence[str] = ()
    """The file of each image, for messages."""
    read_again: Callable[[bool], "ImageSet"] | None = None
    """Reads their source once more: in colour if it is given True, and else in grey."""

    @property
    def is_colour(self) -> bool:
        return self.images[0].ndim == 3

    @cached_property
    def counterpart(self) -> "ImageSet":
        """The same pictures in colour if these are grey, and in grey if they are not."""
        if self.read_again is None:
            raise Refusal(f"{self.name} is held only in {'colour' if self.is_colour else 'grey'}.")
        return self.read_again(not self.is_colour)

    @cached_property
    def pixels(self) -> Floats:
        """Every image, row by row and pixel by pixel, in one flat array."""
        return np.concatenate([image.ravel() for image in self.images], dtype=np.float32)

    @cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha256(np.array([image.shape for image in self.images], "<i8").data)
        digest.update(self.pixels.data)
        return digest.hexdigest()[:16]

    @cached_property
    def statistics(self) -> dict[str, float]:
        pixels, mean = self.pixels, self.pixels.mean(dtype=np.float64)
        sums = np.zeros(2)
        for start in range(0, len(pixels), _PIXELS_IN_CACHE):
            squares = np.square(pixels[start : start + _PIXELS_IN_CACHE] - mean)
            sums += squares.sum(), np.square(squares).sum()
        variance, fourth = sums / len(pixels)
        spreads = [float(image.std()) for image in self.images]
        return {
            "count": len(self.images),
            "mean": float(mean),
            "std": float(np.sqrt(variance)),
            "std_min": min(spreads),
            "std_max": max(spreads),
            "min": float(pixels.min()),
            "max": float(pixels.max()),
            "kurtosis": float(fourth / variance**2 - 3),
        }
