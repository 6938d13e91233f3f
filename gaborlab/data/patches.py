"""Draws patches uniformly from all the positions in a set of images."""

from dataclasses import dataclass
from numbers import Real
from os import PathLike
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gaborlab.common.arrays import Array, Floats, Namespace
from gaborlab.common.memory import require_memory
from gaborlab.common.random import Stream, integers
from gaborlab.common.refusal import Refusal
from gaborlab.data.blocks import for_each_block
from gaborlab.data.image_set import MAX_PIXELS, ImageSet
from gaborlab.data.sources import load_images


class PatchGrid(NamedTuple):
    """All patch positions, numbered image by image and row by row. Lengths are in pixels."""

    pixels: Array
    ends: Array
    """For each image, the number of positions in it and in those before it."""
    firsts: Array
    """For each image, the number of its first position."""
    corners: Array
    """For each image, the number of the pixel at its first position."""
    widths: Array
    columns: Array
    """For each image, the positions in one row."""
    down: Array
    across: Array
    """The row of each value of a patch, and its place in that row."""
    channels: Array
    """The values that each pixel has in `pixels`."""

    def draw(
        self, seed: Array, counters: Array, xp: Namespace = np, stream: Stream = Stream.PATCHES
    ) -> Array:
        """The patches with these numbers in the seed's endless sample, one in each row."""
        corner, width = self.locate(seed, counters, xp, stream)
        return self.pixels.take(corner[:, None] + width[:, None] * self.down + self.across)

    def locate(
        self, seed: Array, counters: Array, xp: Namespace, stream: Stream
    ) -> tuple[Array, Array]:
        """Where in `pixels` each patch begins, and the values in a row of its image."""
        position = integers(seed, stream, counters, self.ends[-1], xp)
        image = xp.searchsorted(self.ends, position, side="right")
        row, column = xp.divmod(position - self.firsts[image], self.columns[image])
        width = self.widths[image]
        return (self.corners[image] + row * width + column) * self.channels, width * self.channels


def patch_grid(images: ImageSet, size: int) -> PatchGrid:
    shapes = np.array([image.shape[:2] for image in images.images])
    channels = 3 if images.is_colour else 1
    room = shapes - 2 * images.border - min(size, MAX_PIXELS) + 1
    if room.min() < 1:
        smallest = int(room.min(axis=1).argmin())
        height, width = shapes[smallest]
        origin = images.origins[smallest] if images.origins else images.name
        raise Refusal(
            f"{origin} holds an image of {width} × {height} pixels, "
            f"which is too small for patches of {size} × {size}."
        )
    areas, counts, widths = shapes.prod(axis=1), room.prod(axis=1), shapes[:, 1]
    if areas.sum() > (limit := MAX_PIXELS // channels):
        raise Refusal(f"{images.name} has {areas.sum():,} pixels; the limit is {limit:,}.")
    corners = areas.cumsum() - areas + images.border * (widths + 1)
    ends = counts.cumsum()
    places = divmod(np.arange(size**2 * channels), size * channels)
    indices = (ends, ends - counts, corners, widths, room[:, 1], *places, channels)
    return PatchGrid(images.pixels, *(np.array(index, np.int32) for index in indices))


def row_grid(samples: Floats) -> PatchGrid:
    """A grid whose patches are the rows of a samples × features array."""
    count, features = samples.shape
    if samples.size > MAX_PIXELS:
        raise Refusal(f"The samples hold {samples.size:,} values; the limit is {MAX_PIXELS:,}.")
    indices = ([count], [0], [0], [features], [1], np.zeros(features), np.arange(features), 1)
    return PatchGrid(samples.ravel(), *(np.array(index, np.int32) for index in indices))


@dataclass(frozen=True, eq=False)
class Patches:
    """A sample of patches that is never held: a slice of its rows is cut when it is asked for."""

    grid: PatchGrid
    count: int
    seed: int
    stream: Stream = Stream.PATCHES
    dtype = np.dtype(np.float32)

    @property
    def shape(self) -> tuple[int, int]:
        return self.count, len(self.grid.down)

    def __getitem__(self, rows: slice) -> Floats:
        counters = np.arange(*rows.indices(self.count))
        corner, width = self.grid.locate(self.seed, counters, np, self.stream)
        size, pixels = int(self.grid.across[-1]) + 1, self.grid.pixels
        # With each line of a patch as one item, NumPy copies it whole and not pixel by pixel.
        lines: Array = np.ndarray(len(pixels) - size + 1, f"V{4 * size}", pixels, strides=(4,))
        starts = corner[:, None] + width[:, None] * self.grid.down[::size].astype(np.intp)
        patches: Floats = lines[starts].view(np.float32)
        return patches

    def array(self) -> Floats:
        count, pixels = self.shape
        require_memory(4 * count * pixels, f"{count:,} patches of {pixels} pixels", "Use fewer.")
        patches = np.empty(self.shape, np.float32)
        for_each_block(patches.__setitem__, self)
        return patches


def sample_patches(
    images: ImageSet | str | PathLike[str] | ArrayLike,
    count: int,
    size: int = 16,
    seed: int = 0,
    stream: Stream = Stream.PATCHES,
    *,
    colour: bool | None = None,
    color: bool | None = None,
) -> Floats:
    """`count` × `size`² float32 patches of `images`, or of whatever `load_images` takes.

    With `colour`, a row holds size × size × 3 values. A larger count extends a smaller one.

    >>> gaborlab.sample_patches("samples", 100, size=8, colour=True).shape
    (100, 192)
    """
    if isinstance(size, tuple | list) and len(size) == 2 and size[0] == size[1]:
        size = size[0]
    count, size = _whole(count, "count", 1), _whole(size, "size, the side of a square patch,", 1)
    seed = _whole(seed, "seed", 0)
    if seed >= 2**32:
        raise Refusal(f"seed must be under 2³², not {seed}.")
    grid = patch_grid(load_images(images, colour, color=color), size)
    return Patches(grid, count, seed, stream).array()


def _whole(value: Array, name: str, lowest: int) -> int:
    if not isinstance(value, Real) or value % 1 != 0 or value < lowest:
        kind = "a positive whole number" if lowest else "a whole number from 0 up"
        raise Refusal(f"{name} must be {kind}, not {value!r}.")
    return int(float(value))
