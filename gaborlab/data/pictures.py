"""Decodes picture files into upright images."""

import math
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageFile, ImageOps

from gaborlab.common.arrays import Array, Floats
from gaborlab.common.refusal import Refusal
from gaborlab.data.grey import TO_GREY, planes_of
from gaborlab.data.levels import Batch
from gaborlab.data.reading import reading
from gaborlab.data.tiffs import count_frames, frames_of, is_tiff, suits_pillow, tiff_pages

_VAN_HATEREN_SUFFIXES, _VAN_HATEREN_SIZE = (".iml", ".imc"), (1536, 1024)
PICTURE_SUFFIXES = (
    *(".jpg", ".jpeg", ".jfif", ".png", ".tif", ".tiff", ".webp"),
    *(".avif", ".bmp", ".gif", ".pgm", ".ppm", *_VAN_HATEREN_SUFFIXES),
)
SHORTER_SIDE = 512
"""A picture is shrunk by the largest whole factor that leaves its shorter side this long.

At a camera's full size a patch sees mostly blur, noise and JPEG blocks.
"""
MAX_PICTURE_PIXELS = 160_000_000

_ORIENTATION = ExifTags.Base.Orientation


def count_pixels(path: Path) -> int:
    """The pixels that `read_picture` will return, from the file's header alone."""
    with reading(path, "an image"):
        try:
            sizes = _sizes(path)
        except Image.DecompressionBombError:
            sizes = [(MAX_PICTURE_PIXELS, 2)]
    if max(width * height for width, height in sizes) > MAX_PICTURE_PIXELS:
        raise Refusal(f"{path} is past the limit of {MAX_PICTURE_PIXELS:,} pixels in a picture.")
    return sum(size[0] * size[1] // _shrinkage(size) ** 2 for size in sizes)


def read_picture(path: Path, colour: bool) -> list[Batch]:
    """One image, or one for each frame of a TIFF."""
    batches: list[Batch] = []
    with reading(path, "an image"):
        for pixels, orientation in _frames(path):
            levels, factor = np.atleast_3d(pixels), _shrinkage(pixels.shape[:2])
            # One channel at a time, since a camera's full frame is large in floats.
            planes = [_upright(p, orientation, factor) for p in planes_of(levels, colour)]
            if not batches or batches[-1].saved_as != pixels.dtype:
                batches.append(Batch([], pixels.dtype, []))
            images, _, notes = batches[-1]
            images.append(np.dstack(planes) if colour else planes[0])
            notes += [TO_GREY] * (levels.shape[2] > 2 and not colour)
            notes += [f"shrunk {factor} times, by averaging"] * (factor > 1)
    return batches


def _upright(plane: Floats, orientation: int, factor: int) -> Floats:
    """Turned as its EXIF tag says, and shrunk by the factor."""
    if orientation == factor == 1:
        return plane
    image = Image.fromarray(plane)
    image.getexif()[_ORIENTATION] = orientation
    ImageOps.exif_transpose(image, in_place=True)
    whole = (0, 0, image.width // factor * factor, image.height // factor * factor)
    return np.asarray(image.reduce(factor, whole))


def _shrinkage(size: tuple[int, int]) -> int:
    return max(min(size) // SHORTER_SIDE, 1)


def _sizes(path: Path) -> list[tuple[int, int]]:
    if path.suffix.lower() in _VAN_HATEREN_SUFFIXES:
        if (length := path.stat().st_size) != 2 * math.prod(_VAN_HATEREN_SIZE):
            raise Refusal(
                f"{path} has {length:,} bytes, and an image of van Hateren's has "
                f"{2 * math.prod(_VAN_HATEREN_SIZE):,}."
            )
        return [_VAN_HATEREN_SIZE]
    if is_tiff(path):
        return [
            (page.imagewidth, page.imagelength)
            for page, stack in tiff_pages(path)
            for _ in range(count_frames(page, stack))
        ]
    with Image.open(path) as picture:
        return [picture.size]


def _frames(path: Path) -> Iterator[tuple[Array, int]]:
    """Pixels, and the EXIF orientation that is still to be applied."""
    if path.suffix.lower() in _VAN_HATEREN_SUFFIXES:
        yield np.fromfile(path, ">u2").reshape(_VAN_HATEREN_SIZE[::-1]), 1
    elif is_tiff(path):
        yield from _pages(path)
    else:
        yield _only_frame(path)


def _only_frame(path: Path) -> tuple[Array, int]:
    with path.open("rb") as file, Image.open(file) as picture:
        return _frame(picture, path)


def _pages(path: Path) -> Iterator[tuple[Array, int]]:
    with path.open("rb") as file:
        # Opened once at most, since Pillow finds a page by walking through those before it.
        picture = cache(lambda: Image.open(file))
        for page, stack in tiff_pages(path):
            if not stack and suits_pillow(page):
                picture().seek(page.index)
                yield _frame(picture(), path)
            else:
                orientation = int(page.tags.valueof(_ORIENTATION, 1))
                yield from ((pixels, orientation) for pixels in frames_of(page, stack, path))


def _frame(picture: ImageFile.ImageFile, path: Path) -> tuple[Array, int]:
    layout = str(picture.tile[0].args) if picture.format == "PNG" else ""
    picture.load()
    if ";16" in layout:
        pixels = _sixteen_bits(picture, path, layout)
    elif picture.mode == "I":
        pixels = np.asarray(picture).astype(np.uint16)
    elif picture.has_transparency_data:
        pixels = np.asarray(picture.convert("RGBA"))
    else:
        is_plain = picture.mode in ("1", "L", "F", "RGB")
        pixels = np.asarray(picture if is_plain else picture.convert("RGB"))
    return pixels, picture.getexif().get(_ORIENTATION, 1)


def _sixteen_bits(picture: Image.Image, path: Path, layout: str) -> Array:
    """Pillow keeps only the high byte of a PNG's colours, so it decodes them a second time."""

    def decode_as(layout: str) -> Array:
        with Image.open(path) as again:
            again.tile = [again.tile[0]._replace(args=layout)]
            return np.asarray(again)

    if layout.startswith("LA"):
        return decode_as("RGBA").view(">u2")
    pixels = np.atleast_3d(np.asarray(picture)).astype(np.uint16)
    if layout.startswith("RGB"):
        pixels = pixels << 8 | decode_as(layout.replace("16B", "16L"))
    if "transparency" in picture.info:
        pixels[(pixels == picture.info["transparency"]).all(axis=-1)] = 2**16 - 1
    return pixels
