"""The three data sets that have names."""

import hashlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np

from gaborlab.common.arrays import Array
from gaborlab.common.refusal import Refusal
from gaborlab.data.array_files import read_variables
from gaborlab.data.download import Publication, cache_folder, obtain
from gaborlab.data.grey import TO_GREY, grey_bytes
from gaborlab.data.image_set import ImageSet
from gaborlab.data.reading import reading

PHOTOGRAPHS = Path(__file__).with_name("photographs")
SAMPLE_FILES = (
    *("camera.png", "astronaut.png", "chelsea.png", "coffee.png"),
    *("rocket.jpg", "grass.png", "gravel.png", "brick.png"),
)


def _read_olshausen(path: Path) -> Array:
    """SciPy takes a tenth of a short run to load and decode it, so the result is kept."""
    with reading(path, "a MATLAB file"):
        content = hashlib.sha256(path.read_bytes()).hexdigest()
    kept = cache_folder() / "olshausen-decoded.npz"
    # A copy that is missing, of another file, or fails its checksum is simply made again.
    with suppress(Exception), kept.open("rb") as file:
        return np.load(file)[content]
    images = _decode_olshausen(path)
    with suppress(OSError):
        kept.parent.mkdir(parents=True, exist_ok=True)
        np.savez(kept, **{content: images})
    return images


def _decode_olshausen(path: Path) -> Array:
    """No checksum of the published file is known, so its content is checked."""
    images = read_variables(path, ".mat").get("IMAGES")
    if images is None or images.shape != (512, 512, 10) or not np.isfinite(images).all():
        raise Refusal(f"{path} does not hold IMAGES, a finite array of 512 × 512 × 10.")
    return np.ascontiguousarray(np.moveaxis(images, -1, 0), np.float32)


def _read_cifar10(path: Path) -> Array:
    """Each record is a label byte, then the red, green and blue planes."""
    with reading(path, "a batch of CIFAR-10"):
        records = np.fromfile(path, np.uint8).reshape(10_000, 1 + 3 * 32 * 32)
        if records[:, 0].max() > 9 or not records[-1, 1:].any():
            raise ValueError("The labels are out of range, or the end was never written.")
    return np.moveaxis(records[:, 1:].reshape(-1, 3, 32, 32), 1, -1)


OLSHAUSEN = Publication(
    "https://www.rctn.org/bruno/sparsenet/IMAGES.mat", "IMAGES.mat", _read_olshausen
)
CIFAR10 = Publication(
    "https://www.cs.toronto.edu/~kriz/cifar-10-binary.tar.gz",
    "cifar-10-batches-bin/data_batch_1.bin",
    _read_cifar10,
    sha256="c4a38c50a1bc5f3a1c5537f2155ab9d68f9f25eb1ed8d9ddda3db29a59bca1dd",
    is_archive=True,
)


def _olshausen(colour: bool) -> ImageSet:
    return ImageSet("olshausen", list(obtain(OLSHAUSEN)), border=4, spectrally_whitened=True)


def _cifar10(colour: bool) -> ImageSet:
    return _from_bytes("cifar10", [obtain(CIFAR10)], colour)


def _samples(colour: bool) -> ImageSet:
    from PIL import Image

    pictures = (Image.open(PHOTOGRAPHS / name) for name in SAMPLE_FILES)
    return _from_bytes("samples", (np.asarray(p.convert("RGB"))[None] for p in pictures), colour)


def _from_bytes(name: str, stacks: Iterable[Array], colour: bool) -> ImageSet:
    levels = (
        np.divide(stack, 255, dtype=np.float32, order="C") if colour else grey_bytes(stack)
        for stack in stacks
    )
    images = [image for stack in levels for image in stack]
    return ImageSet(name, images, preprocessing=() if colour else (TO_GREY,))


DATA_SETS: dict[str, Callable[[bool], ImageSet]] = {
    "olshausen": _olshausen,
    "cifar10": _cifar10,
    "samples": _samples,
}
