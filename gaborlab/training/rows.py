"""Samples that are given as rows, and not cut from images."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gaborlab.analysis.summary import json_number
from gaborlab.common.arrays import Floats
from gaborlab.common.refusal import Refusal
from gaborlab.data.grey import has_colour
from gaborlab.data.image_set import ImageSet

# A smaller tile has hardly more pixels than a Gabor function has parameters.
_SMALLEST_SIDE = 4


@dataclass(frozen=True, eq=False)
class Rows:
    name: str
    values: Floats
    patch_shape: tuple[int, ...] | None

    @staticmethod
    def of(values: Floats, name: str = "an array") -> "Rows":
        """The one place where a shape is read from a length: square rows are patches."""
        side = math.isqrt(values.shape[1])
        is_square = side**2 == values.shape[1] and side >= _SMALLEST_SIDE
        return Rows(name, values, (side, side) if is_square else None)

    def shape_for(self, colour: bool) -> tuple[int, ...] | None:
        """Rows are colour patches only if a run says so."""
        if not colour:
            return self.patch_shape
        length = self.values.shape[1]
        side = math.isqrt(length // 3)
        if 3 * side**2 != length or side < 2:
            raise Refusal(f"colour needs rows of side × side × 3 values, and these have {length}.")
        if not any(map(has_colour, self.values.reshape(-1, side, side, 3))):
            raise Refusal("The patches are all grey, so there is no colour to learn.")
        return side, side, 3

    @property
    def fingerprint(self) -> str:
        return self._as_one_image.fingerprint

    @property
    def statistics(self) -> dict[str, float | None]:
        with np.errstate(all="ignore"):
            statistics = self._as_one_image.statistics | {"count": len(self.values)}
        return {name: json_number(value) for name, value in statistics.items()}

    @cached_property
    def _as_one_image(self) -> ImageSet:
        return ImageSet(self.name, [self.values])
