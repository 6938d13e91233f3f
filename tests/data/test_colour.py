import pickle

import numpy as np
import pytest
from PIL import ExifTags, Image

from gaborlab import load_images, sample_patches
from gaborlab.common.refusal import Refusal
from gaborlab.data.controls import with_control
from gaborlab.data.data_sets import PHOTOGRAPHS
from gaborlab.data.patches import patch_grid
from gaborlab.data.spectral import PIXEL_VARIANCE, whiten_spectrum

CAT = np.asarray(Image.open(PHOTOGRAPHS / "chelsea.png").convert("RGB"))
LUMA = np.array([0.299, 0.587, 0.114])


def test_colour_patches_are_cut_where_the_grey_ones_are():
    images = load_images("samples")
    patches = sample_patches(images, 500, 5, seed=3, colour=True)
    grey = sample_patches(images, 500, 5, seed=3)
    np.testing.assert_allclose(patches.reshape(500, 25, 3) @ LUMA, grey, atol=0.51 / 255)
    np.testing.assert_array_equal(sample_patches("samples", 500, 5, 3, color=True), patches)
    in_colour = load_images("samples", colour=True)
    np.testing.assert_array_equal(sample_patches(in_colour, 500, 5, 3), patches)
    np.testing.assert_array_equal(sample_patches(in_colour, 500, 5, 3, colour=False), grey)
    np.testing.assert_array_equal(patch_grid(in_colour, 5).draw(3, np.arange(500)), patches)


def test_a_row_is_side_by_side_by_three():
    (patch,) = sample_patches(CAT[None, :8, :8], 1, 8, colour=True)
    np.testing.assert_allclose(patch.reshape(8, 8, 3), CAT[:8, :8] / 255, atol=1e-7)


def test_pictures_and_arrays_give_the_same_colours(tmp_path):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    Image.fromarray(np.rot90(CAT)).save(tmp_path / "turned.png", exif=exif)
    Image.fromarray(CAT).save(tmp_path / "plain.tif")
    np.save(tmp_path / "planes.npy", np.moveaxis(CAT, -1, 0))
    for source in [CAT, CAT.astype(np.uint16) * 257, *tmp_path.iterdir()]:
        images = load_images(source, colour=True)
        np.testing.assert_allclose(images.images[0], CAT / 255, atol=1e-6)
        assert not any("grey" in step for step in images.preprocessing)


def test_a_folder_may_mix_grey_transparent_and_large_pictures(tmp_path):
    Image.fromarray(CAT[..., 0]).save(tmp_path / "a.png")
    Image.fromarray(np.dstack([CAT, 255 * (CAT[..., 0] > 99)]).astype("u1")).save(
        tmp_path / "b.png"
    )
    tiled = np.tile(CAT, (2, 2, 1))[:512, :512]
    Image.fromarray(tiled.repeat(2, 0).repeat(2, 1)).save(tmp_path / "c.bmp")
    grey, clear, shrunk = load_images(tmp_path, colour=True).images
    np.testing.assert_allclose(grey, CAT[..., [0, 0, 0]] / 255, atol=1e-6)
    np.testing.assert_allclose(clear, np.where(CAT[..., :1] > 99, CAT / 255, 1), atol=1e-6)
    np.testing.assert_allclose(shrunk, tiled / 255, atol=1e-6)


@pytest.mark.parametrize("source", [PHOTOGRAPHS / "camera.png", CAT[..., 0], CAT[..., [1, 1, 1]]])
def test_grey_images_refuse_colour(source):
    with pytest.raises(Refusal, match="holds only grey images"):
        sample_patches(load_images(source), 10, colour=True)


def test_the_colours_travel_with_images_that_have_read_them(tmp_path):
    Image.fromarray(CAT).save(tmp_path / "cat.png")
    images = load_images(tmp_path)
    fingerprint = load_images(images, colour=True).fingerprint
    (tmp_path / "cat.png").unlink()
    assert load_images(pickle.loads(pickle.dumps(images)), colour=True).fingerprint == fingerprint
    assert fingerprint != images.fingerprint


def test_spectral_whitening_tints_nothing():
    """The set is far redder than it is blue, so a gain for each channel would tint the grey one."""
    grey, red = CAT[..., [1, 1, 1]] / 255, CAT[..., :1] / 255 * [1, 0.5, 0.1]
    whitened = whiten_spectrum(load_images([grey, red], colour=True))
    grey, red = whitened.images
    np.testing.assert_allclose(grey, grey[..., [0, 0, 0]], atol=1e-5)
    np.testing.assert_allclose(red, red[..., :1] * [1, 0.5, 0.1], atol=1e-5)
    assert whitened.pixels.var() == pytest.approx(PIXEL_VARIANCE, rel=1e-3)


@pytest.mark.parametrize("control", ["scrambled", "white-noise"])
def test_the_controls_keep_the_colours(control):
    images = load_images(CAT, colour=True)
    before, after = (
        np.corrcoef(each.pixels.reshape(-1, 3).T)
        for each in (images, with_control(images, control, 0))
    )
    np.testing.assert_allclose(after, before, atol=0.02)
