"""Decodes the TIFF files of cameras, microscopes and satellites."""

import io
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, TiffImagePlugin

from gaborlab.common.arrays import Array
from gaborlab.common.refusal import Refusal
from gaborlab.data.grey import white_level

_SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_LZW, _ZSTD = 5, 50000
_LOSSLESS = (1, _LZW, 8, 32773, 32946, 34925, _ZSTD)
_DIFFERENCES, _DIFFERENCES_OF_FLOATS = 2, 3


def is_tiff(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) in _SIGNATURES


def tiff_pages(path: Path) -> Iterator[tuple[Any, Any]]:
    """Every page but thumbnails, with the stack that it stands for if that has no other pages."""
    from tifffile import TiffFile

    with TiffFile(path) as tiff:
        pages: list[Any] = [page.aspage() for page in tiff.pages]
        # A chain of pages that was cut short ends in a pointer to nowhere, in place of zero.
        tiff.filehandle.seek(tiff.pages.next_page_offset or 0)
        if not pages or any(tiff.filehandle.read(tiff.tiff.offsetsize)):
            raise EOFError
        series = tiff.series if tiff.is_imagej or tiff.is_shaped or tiff.is_stk else []
        stacks = {stack.keyframe.index: stack for stack in series if stack.is_truncated}
        if len(pages) == 1 < (tiff.imagej_metadata or {}).get("images", 1) and not stacks:
            raise EOFError
        for page in [page for page in pages if not page.is_reduced] or pages:
            yield page, stacks.get(page.index)


def count_frames(page: Any, stack: Any) -> int:
    bands = page.samplesperpixel if _holds_bands(page) else 1
    return int(page.imagedepth * bands * (stack.size // page.size if stack else 1))


def suits_pillow(page: Any) -> bool:
    """Pillow knows more of TIFF's colour models and codecs, but few of its layouts and types."""
    if page.bitspersample > 8 or page.sampleformat != 1 or page.imagedepth > 1:
        return False
    if page.parent.is_bigtiff and page.parent.byteorder == ">":
        return False
    extras = page.extrasamples
    is_usual = page.planarconfig == 1 and len(extras) < 2 and all(extras) and not _holds_bands(page)
    return is_usual or page.compression not in _LOSSLESS


def frames_of(page: Any, stack: Any, path: Path) -> Iterator[Array]:
    """Rows × columns of grey or RGB, each perhaps with alpha."""
    samples = stack.asarray() if stack else _samples(page, path)
    planes, _, height, width, interleaved = page.shaped
    frames = np.moveaxis(samples.reshape(-1, *page.shaped), 1, -1)
    white, model = white_level(samples.dtype), page.photometric.name
    alpha = bool(page.extrasamples and page.extrasamples[0])
    for pixels in frames.reshape(-1, height, width, planes * interleaved):
        if model == "MINISWHITE":
            pixels = (
                np.dstack([white - pixels[..., :1], pixels[..., 1:]]) if alpha else white - pixels
            )
        if _holds_bands(page):
            yield from np.moveaxis(pixels, -1, 0)
        elif model == "PALETTE":
            yield page.colormap.T[pixels[..., 0]]
        elif model == "SEPARATED":
            yield (1 - pixels[..., :3] / white) * (1 - pixels[..., 3:4] / white)
        elif model in ("RGB", "MINISBLACK", "MINISWHITE"):
            yield pixels[..., : (3 if model == "RGB" else 1) + alpha]
        else:
            raise Refusal(f"{path} is in the colour model {model}. Save it as RGB or grey.")


def _holds_bands(page: Any) -> bool:
    """Grey samples beyond the first that are not alpha are further images."""
    return page.photometric in (0, 1) and page.samplesperpixel > 1 and not any(page.extrasamples)


def _samples(page: Any, path: Path) -> Array:
    from tifffile import TIFF

    is_packed = page.bitspersample > 1 and page.bitspersample % 8
    is_beyond_tifffile = (
        page.compression in (_LZW, _ZSTD) or page.predictor == _DIFFERENCES_OF_FLOATS or is_packed
    )
    if is_beyond_tifffile and page.compression in _LOSSLESS:
        return _assemble(page)
    if page.compression not in TIFF.DECOMPRESSORS:
        raise Refusal(
            f"{path} is compressed with {getattr(page.compression, 'name', 'an unknown codec')}. "
            "Save it with LZW or Deflate, or `pip install imagecodecs`, which may read it."
        )
    return page.asarray()


def _assemble(page: Any) -> Array:
    """tifffile leaves these pages to a library of 80 MB, though Pillow has the same codecs."""
    planes, depth, height, width, interleaved = page.shaped
    rows = page.tilelength if page.is_tiled else min(page.rowsperstrip, height)
    columns = page.tilewidth if page.is_tiled else width
    down, across = math.ceil(height / rows), math.ceil(width / columns)
    whole = np.zeros((planes * depth, down * rows, across * columns, interleaved), page.dtype)
    segments = page.parent.filehandle.read_segments(page.dataoffsets, page.databytecounts)
    for data, index in segments:
        plane, row, column = np.unravel_index(index, (planes * depth, down, across))
        top, left = row * rows, column * columns
        length = rows if page.is_tiled else min(rows, height - top)
        if data:
            stride = math.ceil(columns * interleaved * page.bitspersample / 8)
            raw = _decompress(data, page.compression, int(length), stride)
            whole[plane, top : top + length, left : left + columns] = _values(raw, page, columns)
    return whole[:, :height, :width]


def _decompress(data: bytes, compression: int, rows: int, stride: int) -> Array:
    """The bytes of one strip or tile, which Pillow is handed as a small grey TIFF."""
    tags = TiffImagePlugin.ImageFileDirectory_v2()
    tags[TiffImagePlugin.IMAGEWIDTH], tags[TiffImagePlugin.IMAGELENGTH] = stride, rows
    tags[TiffImagePlugin.BITSPERSAMPLE], tags[TiffImagePlugin.PHOTOMETRIC_INTERPRETATION] = 8, 1
    tags[TiffImagePlugin.STRIPOFFSETS], tags[TiffImagePlugin.STRIPBYTECOUNTS] = 0, len(data)
    tags[TiffImagePlugin.COMPRESSION] = int(compression)
    file = io.BytesIO()
    tags.save(file)
    file.write(data)
    with Image.open(file) as picture:
        return np.asarray(picture)


def _values(raw: Array, page: Any, columns: int) -> Array:
    """Rows of bytes as rows × columns × samples, with the predictor undone."""
    rows, interleaved, bits = len(raw), page.shaped[-1], page.bitspersample
    if page.predictor == _DIFFERENCES_OF_FLOATS:
        # A row holds the differences of its floats' highest bytes, then of their next, and so on.
        summed = raw.reshape(rows, -1, interleaved).cumsum(axis=1, dtype=np.uint8)
        floats = summed.reshape(rows, bits // 8, -1).swapaxes(1, 2).copy()
        return floats.view(page.dtype.newbyteorder(">")).reshape(rows, columns, -1)
    if bits % 8:
        digits = np.unpackbits(raw, axis=1, count=columns * interleaved * bits)
        return digits.reshape(rows, columns, -1, bits) @ (1 << np.arange(bits)[::-1])
    words = raw.view(f"{page.parent.byteorder}u{bits // 8}").reshape(rows, columns, -1)
    native = np.dtype(f"u{bits // 8}")
    is_differenced = page.predictor == _DIFFERENCES
    return (words.cumsum(1, native) if is_differenced else words.astype(native)).view(page.dtype)
