import numpy as np
import pytest
from PIL import Image

from gaborlab.data.data_sets import PHOTOGRAPHS
from gaborlab.data.sources import load_images


@pytest.fixture(scope="session")
def photo():
    """A colour photograph as bytes, 48 rows by 64 columns."""
    return np.asarray(Image.open(PHOTOGRAPHS / "chelsea.png"))[100:196:2, 120:248:2]


@pytest.fixture(scope="session")
def samples():
    return load_images("samples")


@pytest.fixture(scope="session")
def crops(samples):
    """Makes a stack of unrelated parts of the sample photographs."""

    def crop(count, height, width):
        corners = np.random.default_rng(0).integers(0, 200, (count, 2))
        return np.stack(
            [
                samples.images[index % 8][top : top + height, left : left + width]
                for index, (top, left) in enumerate(corners)
            ]
        )

    return crop
