"""The three data sets that have names."""

from collections.abc import Callable
from importlib.resources import files

import numpy as np

from runs.arrays import Array, Floats
from runs.data.download import MissingData, data_folder
from runs.data.image_set import ImageSet

SAMPLE_FILES = (
    *("camera.png", "astronaut.png", "chelsea.png", "coffee.png"),
    *("rocket.jpg", "grass.png", "gravel.png", "brick.png"),
)
GREY = "grey: 0.299 R + 0.587 G + 0.114 B"


def grey(rgb: Array) -> Floats:
    levels = (rgb @ np.array([299, 587, 114], np.int32) + 500) // 1000
    return levels.astype(np.float32) / np.float32(255)  # type: ignore[no-any-return]


def olshausen() -> ImageSet:
    from scipy.io import loadmat

    path = data_folder() / "IMAGES.mat"
    if not path.exists():
        raise MissingData(f"olshausen is not here. Put IMAGES.mat at {path}.")
    images = np.ascontiguousarray(np.moveaxis(loadmat(path)["IMAGES"], -1, 0), np.float32)
    return ImageSet("olshausen", list(images), border=4, spectrally_whitened=True)


def cifar10() -> ImageSet:
    path = data_folder() / "cifar-10-batches-bin" / "data_batch_1.bin"
    if not path.exists():
        raise MissingData(f"cifar10 is not here. Put data_batch_1.bin at {path}.")
    planes = np.fromfile(path, np.uint8).reshape(10_000, -1)[:, 1:].reshape(-1, 3, 32, 32)
    return ImageSet("cifar10", list(grey(np.moveaxis(planes, 1, -1))), preprocessing=(GREY,))


def samples() -> ImageSet:
    from PIL import Image

    folder = files("skimage") / "data"
    images = [grey(np.asarray(Image.open(str(folder / f)).convert("RGB"))) for f in SAMPLE_FILES]
    return ImageSet("samples", images, preprocessing=(GREY,))


DATA_SETS: dict[str, Callable[[], ImageSet]] = {
    "olshausen": olshausen,
    "cifar10": cifar10,
    "samples": samples,
}
