"""Decodes picture files into upright grey images."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from PIL import ExifTags, Image, ImageOps

from gaborlab.common.arrays import Array, Floats
from gaborlab.common.refusal import Refusal
from gaborlab.data.grey import TO_GREY, grey, white_level
from gaborlab.data.reading import reading

PICTURE_SUFFIXES = (
    *(".jpg", ".jpeg", ".jfif", ".png", ".tif", ".tiff", ".webp"),
    *(".avif", ".bmp", ".gif", ".pgm", ".ppm"),
)
SHORTER_SIDE = 512
"""A picture is shrunk by the largest whole factor that leaves its shorter side this long.

At a camera's full size a patch sees mostly blur, noise and JPEG blocks.
"""
MAX_PICTURE_PIXELS = 160_000_000

_TIFF_SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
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


def read_picture(path: Path) -> tuple[list[Floats], list[str]]:
    """One image, or one for each page of a TIFF, and notes of what was done to them."""
    images, notes = [], []
    with reading(path, "an image"):
        for pixels, orientation in _tiff_frames(path) if _is_tiff(path) else [_frame(path)]:
            image = Image.fromarray(grey(np.atleast_3d(pixels)))
            image.getexif()[_ORIENTATION] = orientation
            ImageOps.exif_transpose(image, in_place=True)
            factor = _shrinkage(image.size)
            whole = (0, 0, image.width // factor * factor, image.height // factor * factor)
            images.append(np.asarray(image.reduce(factor, whole)))
            notes += [TO_GREY] * (pixels.ndim == 3 and pixels.shape[2] > 2)
            notes += [f"shrunk {factor} times, by averaging"] * (factor > 1)
    return images, notes


def _shrinkage(size: tuple[int, int]) -> int:
    return max(min(size) // SHORTER_SIDE, 1)


def _is_tiff(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) in _TIFF_SIGNATURES


def _sizes(path: Path) -> list[tuple[int, int]]:
    if _is_tiff(path):
        return [(page.imagewidth, page.imagelength) for page in _tiff_pages(path)]
    with Image.open(path) as picture:
        return [picture.size]


def _frame(path: Path, index: int = 0) -> tuple[Array, int]:
    """Pixels, and the EXIF orientation that is still to be applied."""
    with path.open("rb") as file, Image.open(file) as picture:
        picture.seek(index)
        is_deep_png = picture.format == "PNG" and ";16" in str(picture.tile[0].args)
        picture.load()
        if is_deep_png:
            from imagecodecs import png_decode

            # Pillow would keep only the high byte of each colour.
            pixels = png_decode(path.read_bytes())
        elif picture.mode == "I":
            pixels = np.asarray(picture).astype(np.uint16)
        elif picture.has_transparency_data:
            pixels = np.asarray(picture.convert("RGBA"))
        else:
            is_plain = picture.mode in ("1", "L", "F", "RGB")
            pixels = np.asarray(picture if is_plain else picture.convert("RGB"))
        return pixels, picture.getexif().get(_ORIENTATION, 1)


def _tiff_pages(path: Path) -> Iterator[Any]:
    """Every page but thumbnails."""
    from tifffile import TiffFile

    with TiffFile(path) as tiff:
        pages = [page.aspage() for page in tiff.pages]
        # A chain of pages that was cut short ends in a pointer to nowhere, in place of zero.
        tiff.filehandle.seek(tiff.pages.next_page_offset or 0)
        if not pages or any(tiff.filehandle.read(tiff.tiff.offsetsize)):
            raise EOFError
        yield from [page for page in pages if not page.is_reduced] or pages


def _tiff_frames(path: Path) -> Iterator[tuple[Array, int]]:
    """Pillow knows more of TIFF's colour models, but few of its pixel types beyond the byte."""
    for page in _tiff_pages(path):
        if page.bitspersample <= 8:
            yield _frame(path, page.index)
            continue
        pixels = page.asarray()
        pixels = np.moveaxis(pixels, 0, -1) if page.axes[0] == "S" else np.atleast_3d(pixels)
        white, model = white_level(pixels.dtype), page.photometric.name
        if model == "MINISWHITE":
            pixels = white - pixels
        elif model == "SEPARATED":
            pixels = (1 - pixels[..., :3] / white) * (1 - pixels[..., 3:4] / white)
        elif model == "MINISBLACK" and not any(page.extrasamples):
            # Further samples that are not alpha are further images.
            yield from ((plane, _tiff_orientation(page)) for plane in np.moveaxis(pixels, -1, 0))
            continue
        elif model not in ("RGB", "MINISBLACK"):
            raise Refusal(f"{path} is in the colour model {model}. Save it as RGB or grey.")
        elif not any(page.extrasamples):
            pixels = pixels[..., :3]
        yield pixels, _tiff_orientation(page)


def _tiff_orientation(page: Any) -> int:
    return int(page.tags.valueof(_ORIENTATION, 1))
