"""Images and tiles as the files that a page shows."""

import io

import numpy as np
from PIL import Image

from gaborlab.common.arrays import Floats
from gaborlab.store import sheet

THUMBNAIL_SIDE = 200
_FAINT = 40


def tiles_png(tiles: Floats, columns: int | None = None) -> bytes:
    """A sheet whose gaps, and units not yet begun, let the page show through."""
    begun = tiles.reshape(len(tiles), -1).any(axis=1)
    opacity = np.where(begun, -1.0, 0.0)[:, None, None] * np.ones(tiles.shape[:3])
    alpha = 255 - sheet(opacity, columns)
    alpha[(alpha > 0) & (alpha < 255)] = _FAINT
    return _encoded(Image.fromarray(np.dstack([sheet(tiles, columns), alpha])), "PNG")


def evenly_spaced(tiles: Floats, count: int) -> Floats:
    """A fair sample of a run: the middle unit of each of `count` equal stretches."""
    middles = (np.arange(count) + 0.5) * len(tiles) / count
    return tiles.take(np.unique(middles.astype(int)), axis=0)


def thumbnail_jpeg(image: Floats) -> bytes:
    planes = list(map(_shrunk, np.moveaxis(np.atleast_3d(image), -1, 0)))
    small = np.dstack(planes) if image.ndim == 3 else planes[0]
    # A whitened image has a few extreme pixels, which would leave all the others mid-grey.
    low, high = np.percentile(small, [0.5, 99.5])
    levels = np.clip((small - low) / ((high - low) or 1), 0, 1)
    return _encoded(Image.fromarray(np.rint(255 * levels).astype(np.uint8)), "JPEG", quality=85)


def _shrunk(plane: Floats) -> Floats:
    picture = Image.fromarray(np.ascontiguousarray(plane, np.float32))
    picture.thumbnail((THUMBNAIL_SIDE, THUMBNAIL_SIDE))
    return np.asarray(picture)


def _encoded(picture: Image.Image, kind: str, **options: int) -> bytes:
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()
