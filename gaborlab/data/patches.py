"""Draws patches uniformly from all the positions in a set of images."""

import math
from typing import NamedTuple

import numpy as np

from gaborlab.common.arrays import Array, Floats, Namespace
from gaborlab.common.memory import require_memory
from gaborlab.common.random import Stream, integers
from gaborlab.common.refusal import Refusal
from gaborlab.data.image_set import ImageSet

MAX_PIXELS = 2**31 - 1
"""Pixels are indexed by 32-bit integers, as they are on a GPU."""

_PATCHES_AT_ONCE = 1024


class PatchGrid(NamedTuple):
    """All patch positions, numbered image by image and row by row."""

    pixels: Array
    ends: Array
    """For each image, the number of positions in it and in those before it."""
    firsts: Array
    """For each image, the number of its first position."""
    corners: Array
    """For each image, the index in `pixels` of its first position."""
    widths: Array
    columns: Array
    """For each image, the positions in one row."""
    down: Array
    across: Array
    """The row and the column of each pixel of a patch."""

    def draw(
        self, seed: Array, counters: Array, xp: Namespace = np, stream: Stream = Stream.PATCHES
    ) -> Array:
        """The patches with these numbers in the seed's endless sample, one in each row."""
        position = integers(seed, stream, counters, self.ends[-1], xp)
        image = xp.searchsorted(self.ends, position, side="right")
        row, column = xp.divmod(position - self.firsts[image], self.columns[image])
        width = self.widths[image]
        corner = self.corners[image] + row * width + column
        return self.pixels.take(corner[:, None] + width[:, None] * self.down + self.across)


def patch_grid(images: ImageSet, size: int) -> PatchGrid:
    shapes = np.array([image.shape for image in images.images])
    room = shapes - 2 * images.border - size + 1
    if room.min() < 1:
        smallest = int(room.min(axis=1).argmin())
        height, width = shapes[smallest]
        origin = images.origins[smallest] if images.origins else images.name
        raise Refusal(
            f"{origin} holds an image of {width} × {height} pixels, "
            f"which is too small for patches of {size} × {size}."
        )
    areas, counts, widths = shapes.prod(axis=1), room.prod(axis=1), shapes[:, 1]
    if areas.sum() > MAX_PIXELS:
        raise Refusal(f"{images.name} has {areas.sum():,} pixels; the limit is {MAX_PIXELS:,}.")
    corners = areas.cumsum() - areas + images.border * (widths + 1)
    ends = counts.cumsum()
    indices = (ends, ends - counts, corners, widths, room[:, 1], *divmod(np.arange(size**2), size))
    return PatchGrid(images.pixels, *(index.astype(np.int32) for index in indices))


def row_grid(samples: Floats) -> PatchGrid:
    """A grid whose patches are the rows of a samples × features array."""
    count, features = samples.shape
    if samples.size > MAX_PIXELS:
        raise Refusal(f"The samples hold {samples.size:,} values; the limit is {MAX_PIXELS:,}.")
    indices = ([count], [0], [0], [features], [1], np.zeros(features), np.arange(features))
    return PatchGrid(samples.ravel(), *(np.array(index, np.int32) for index in indices))


def sample_patches(
    images: ImageSet, count: int, size: int = 16, seed: int = 0, stream: Stream = Stream.PATCHES
) -> Floats:
    """`count` × `size`² float32 patches. A larger count extends a smaller one."""
    if count < 1 or size < 1:
        raise Refusal(f"The count and size of patches must be positive, not {count} and {size}.")
    grid = patch_grid(images, size)
    require_memory(4 * count * size**2, f"{count:,} patches of {size} × {size}", "Use fewer.")
    patches = np.empty((count, size**2), np.float32)
    for start in range(0, count, _PATCHES_AT_ONCE):
        stop = min(start + _PATCHES_AT_ONCE, count)
        patches[start:stop] = grid.draw(seed, np.arange(start, stop), stream=stream)
    return patches


def as_tiles(rows: Floats) -> Floats:
    size = math.isqrt(rows.shape[-1])
    return rows.reshape(*rows.shape[:-1], size, size)
