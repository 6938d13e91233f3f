import numpy as np
import pytest

from gaborlab.data.image_set import ImageSet
from gaborlab.data.sources import MissingData, load_images
from gaborlab.data.spectral import whiten_spectrum


def real(name):
    try:
        return load_images(name)
    except MissingData:
        pytest.skip(f"{name} is not on this machine")


def test_olshausen_has_its_published_statistics():
    images = real("olshausen")
    assert (images.border, images.spectrally_whitened) == (4, True)
    measured = [images.statistics[key] for key in ("count", "std", "min", "max")]
    assert measured == pytest.approx([10, 0.281, -2.03, 2.86], abs=0.005)


def test_cifar10_has_its_fingerprint():
    assert real("cifar10").fingerprint == "2966b82ca7493be7"


def test_the_samples_are_eight_images_of_bytes(samples):
    assert len(samples.images) == 8
    assert samples.fingerprint == "3e0b5dd347cabcef"
    as_bytes = np.rint(samples.pixels * 255)
    np.testing.assert_array_equal(as_bytes / np.float32(255), samples.pixels)


def test_the_filter_scales_each_frequency_by_r():
    frequencies = np.array([0.0625, 0.25, 0.375])
    waves = np.cos(2 * np.pi * frequencies[:, None] * (np.arange(64) + 0.5))
    amplitudes = np.array([9, 1, 1])
    image = np.tile(5 + amplitudes @ waves, (40, 1)).astype(np.float32)
    (filtered,) = whiten_spectrum(ImageSet("waves", [image])).images
    expected = (amplitudes * frequencies * np.exp(-((frequencies / 0.4) ** 4))) @ waves
    np.testing.assert_allclose(filtered[7], expected * np.sqrt(0.1) / expected.std(), atol=1e-5)


def test_whitening_is_recorded_and_done_once(samples):
    whitened = whiten_spectrum(samples)
    assert whitened.pixels.var() == pytest.approx(0.1, rel=1e-4)
    assert "filtered by R(f)" in whitened.preprocessing[1]
    assert whiten_spectrum(whitened) is whitened
    saved_and_loaded = ImageSet("own", [3 * image + 1 for image in whitened.images])
    np.testing.assert_allclose(whiten_spectrum(saved_and_loaded).pixels, whitened.pixels, atol=1e-5)
