"""A named set of grey images."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gaborlab.common.arrays import Floats

MAX_PIXELS = 2**31 - 1
"""Pixels are indexed by 32-bit integers, as they are on a GPU."""


@dataclass(frozen=True, eq=False)
class ImageSet:
    name: str
    """A data set's name, or the last part of the path that the images came from."""
    images: Sequence[Floats]
    """Grey float32 images, of any sizes."""
    border: int = 0
    """Pixels along each edge that no patch may touch."""
    spectrally_whitened: bool = False
    preprocessing: tuple[str, ...] = ()
    """What was done to the files' pixels, in order, for the record of a run."""
    origins: Sequence[str] = ()
    """The file of each image, for messages."""

    @cached_property
    def pixels(self) -> Floats:
        """Every image, row by row, in one flat array."""
        return np.concatenate([image.ravel() for image in self.images], dtype=np.float32)

    @cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha256(np.array([image.shape for image in self.images], "<i8").data)
        digest.update(self.pixels.data)
        return digest.hexdigest()[:16]

    @cached_property
    def statistics(self) -> dict[str, float]:
        mean = self.pixels.mean(dtype=np.float64)
        squares = np.square(self.pixels - np.float32(mean))
        variance = squares.mean(dtype=np.float64)
        spreads = [float(image.std()) for image in self.images]
        return {
            "count": len(self.images),
            "mean": float(mean),
            "std": float(np.sqrt(variance)),
            "std_min": min(spreads),
            "std_max": max(spreads),
            "min": float(self.pixels.min()),
            "max": float(self.pixels.max()),
            "kurtosis": float(np.square(squares / variance).mean(dtype=np.float64) - 3),
        }
