"""Loads a user's own images: a picture, an array file, a folder of either, or an array."""

import sys
import unicodedata
import warnings
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

from gaborlab.common.arrays import Array
from gaborlab.common.memory import require_memory
from gaborlab.common.refusal import Refusal
from gaborlab.data.array_files import ARRAY_SUFFIXES, read_variables
from gaborlab.data.image_set import MAX_PIXELS, ImageSet
from gaborlab.data.levels import Batch, on_one_scale
from gaborlab.data.pictures import PICTURE_SUFFIXES, count_pixels, read_picture
from gaborlab.data.stacks import images_in_variables

_LITTER = ("__MACOSX", "@eaDir", "Thumbs.db", "desktop.ini")
_DECODERS = 4
_WORTH_A_THREAD = 2**14
"""Values in a picture. With fewer, threads mostly queue for the interpreter."""


def images_at(path: Path, name: str, colour: bool) -> ImageSet:
    files, others = files_at(path)
    notes = []
    if others:
        print(f"{path}: left out {_some(others)}.", file=sys.stderr)
        # A site publishes the notes, so they name no file.
        notes.append(f"left out {len(others):,} of the folder's entries")
    if files[0].suffix.lower() in ARRAY_SUFFIXES:
        contents = [images_in_variables(read_variables(file), str(file), colour) for file in files]
    else:
        contents = _decode(files, path, colour)
    return _gather(name, zip(map(str, files), contents, strict=True), notes)


def images_of(data: Array, colour: bool) -> ImageSet:
    """The images in an array, or in a list of arrays of any sizes."""
    is_list = isinstance(data, list | tuple) and all(map(_is_picture, data)) and len(data) > 0
    parts = {f"Image {n} of the list": part for n, part in enumerate(data, 1)} if is_list else {}
    if len({(np.shape(part), np.asarray(part).dtype) for part in parts.values()}) < 2:
        parts = {"The array": data}
    contents = (
        (origin, images_in_variables({"": _unmasked(part, origin)}, origin, colour))
        for origin, part in parts.items()
    )
    return _gather("array", contents, [])


def _is_picture(part: Array) -> bool:
    return hasattr(part, "__array_interface__") and np.ndim(part) >= 2


def _unmasked(data: Array, origin: str) -> Array:
    try:
        array = np.ma.asarray(data)
    except ValueError:
        raise Refusal(f"{origin} has rows that differ in length. Pass a list of arrays.") from None
    if np.ma.is_masked(array):
        raise Refusal(f"{origin} has masked pixels. Fill them in, or crop them away.")
    return array.data


def files_at(path: Path) -> tuple[list[Path], list[Path]]:
    """The files to read, and the entries that are left out.

    It reads pictures; failing those, arrays; failing those, the same from subfolders, which come
    last because they often hold thumbnails, or a site built from these pictures.
    """
    if not path.is_dir():
        return [path], []
    for pattern in ("*", "**/*"):
        entries = [
            entry
            for entry in path.glob(pattern)
            if not any(p.startswith(".") or p in _LITTER for p in entry.relative_to(path).parts)
            and (pattern == "*" or not entry.is_dir())
        ]
        # Systems spell accents differently, and the order decides which patches a seed draws.
        entries.sort(key=lambda entry: unicodedata.normalize("NFC", entry.as_posix()))
        for suffixes in (PICTURE_SUFFIXES, ARRAY_SUFFIXES):
            files = [e for e in entries if e.suffix.lower() in suffixes and not e.is_dir()]
            if files:
                return files, sorted(set(entries) - set(files))
    only = f", only {_some(entries)}" if entries else ""
    raise Refusal(
        f"{path} holds no images that can be read{only}.\n"
        f"The formats are {' '.join(PICTURE_SUFFIXES + ARRAY_SUFFIXES)}"
    )


def _some(entries: list[Path]) -> str:
    more = f" and {len(entries) - 3} more" if len(entries) > 3 else ""
    return ", ".join(entry.name + "/" * entry.is_dir() for entry in entries[:3]) + more


def _decode(files: list[Path], path: Path, colour: bool) -> list[list[Batch]]:
    # Pillow warns of large pictures and odd metadata. Neither changes the pixels.
    with warnings.catch_warnings(action="ignore"), ThreadPoolExecutor(_DECODERS) as pool:
        pixels = sum(map(count_pixels, files)) * (3 if colour else 1)
        if pixels > MAX_PIXELS:
            raise Refusal(f"The images in {path} are past the limit of {MAX_PIXELS:,} pixels.")
        require_memory(8 * pixels, f"The images in {path}", "Use fewer.")
        each = pool.map if pixels > _WORTH_A_THREAD * len(files) else map
        return list(each(partial(read_picture, colour=colour), files))


def _gather(name: str, contents: Iterable[tuple[str, list[Batch]]], notes: list[str]) -> ImageSet:
    batches, peaks, origins = [], [], []
    for origin, found in contents:
        ranges = [np.array([(image.min(), image.max()) for image in b.images]) for b in found]
        low, high = np.concatenate(ranges).T
        if not (finite := np.isfinite(low) & np.isfinite(high)).all():
            where = f", first in image {finite.argmin() + 1} of {len(low)}" * (len(low) > 1)
            raise Refusal(f"{origin} has pixels that are NaN or infinite{where}.")
        if (low == high).all():
            raise Refusal(f"{origin} is constant: it has no contrast to learn from.")
        batches += found
        peaks += [float(np.abs(each).max()) for each in ranges]
        origins += [origin] * len(low)
    batches = on_one_scale(batches, peaks)
    images = [image for batch in batches for image in batch.images]
    notes = notes + [note for batch in batches for note in batch.notes]
    return ImageSet(name, images, preprocessing=tuple(dict.fromkeys(notes)), origins=origins)
