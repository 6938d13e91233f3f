"""A folder of ordinary photographs gives Gabors, with nothing changed but the size of the run."""

import numpy as np
import pytest
from PIL import Image

import gaborlab
from gaborlab.data.data_sets import PHOTOGRAPHS

SMALL = {"dims": 64, "patches": 30_000}


@pytest.fixture(scope="module")
def photographs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("photographs")
    for name in ("astronaut", "camera", "chelsea", "coffee", "grass", "rocket"):
        Image.open(next(PHOTOGRAPHS.glob(f"{name}.*"))).save(folder / f"{name}.jpg", quality=90)
    return gaborlab.load_images(folder)


@pytest.mark.filterwarnings("ignore:.*converged")
@pytest.mark.parametrize(
    ("method", "size"),
    [
        ("sparsenet", {"patch_size": 8, "steps": 1000, "inference_steps": 50}),
        ("fastica", SMALL | {"steps": 60}),
        ("pursuit", SMALL | {"units": 16}),
        ("infomax", SMALL | {"steps": 15_000}),
        ("agf", SMALL | {"units": 16, "steps": 300}),
        ("gradient-pursuit", SMALL | {"units": 6}),
    ],
)
def test_each_method_that_finds_gabors_finds_them_in_photographs(photographs, method, size):
    basis, side = gaborlab.train(method, photographs, **size).basis, size.get("patch_size", 16)
    assert np.median(gaborlab.fit_gabors(basis.reshape(-1, side, side)).r2) > 0.8
