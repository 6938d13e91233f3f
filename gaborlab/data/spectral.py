"""Olshausen and Field's whitening filter, which sparse coding's constants assume."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import groupby

import numpy as np

from gaborlab.common.arrays import Floats
from gaborlab.common.memory import require_memory
from gaborlab.data.image_set import ImageSet

CUTOFF = 0.4
"""f₀, in cycles a pixel."""
PIXEL_VARIANCE = 0.1

# Power in the low band over that in the high one: about 3 after the filter, 15 to 250 before it.
_LOW_BAND, _HIGH_BAND = (0.03, 0.1), (0.2, 0.3)
_STEEPEST_WHITENED = 7


def whiten_spectrum(images: ImageSet) -> ImageSet:
    """Filter by R(f) = f·exp(−(f/f₀)⁴), then scale the whole set to a pixel variance of 0.1.

    Images whose spectrum is already flat are only centred and scaled. Red, green and blue share
    the filter and the scale, so that no picture is tinted. Each image keeps its shape.

    >>> images = gaborlab.whiten_spectrum(gaborlab.load_images("samples"))
    >>> round(images.statistics["std"] ** 2, 3)
    0.1
    """
    from scipy.fft import dctn, idctn

    if images.spectrally_whitened:
        return images
    pixels = sum(image.size for image in images.images)
    require_memory(16 * pixels, f"Filtering {images.name}", "Use fewer images.")
    # The cosine transform mirrors an image at its edges, where the Fourier transform would wrap
    # it around and paint a false contour along every border.
    spectra = [
        dctn(np.stack(list(group)), axes=(1, 2), norm="ortho", overwrite_x=True)
        for _, group in groupby(images.images, key=np.shape)
    ]
    is_flat = _power(spectra, _LOW_BAND) < _STEEPEST_WHITENED * _power(spectra, _HIGH_BAND)
    for spectrum in spectra:
        f = _frequencies(spectrum)
        response = f > 0 if is_flat else f * np.exp(-((f / CUTOFF) ** 4))
        spectrum *= response[..., None] if images.is_colour else response
    energy = sum(np.einsum("nij...,nij...", s, s, dtype=np.float64).sum() for s in spectra)
    gain = np.float32(np.sqrt(PIXEL_VARIANCE * pixels / energy))
    stacks = [idctn(each * gain, axes=(1, 2), norm="ortho", overwrite_x=True) for each in spectra]
    steps = (
        "centred, their spectrum being flat already"
        if is_flat
        else f"filtered by R(f) = f·exp(−(f/{CUTOFF})⁴)",
        f"scaled to pixel variance {PIXEL_VARIANCE}",
    )
    return replace(
        images,
        images=[image for stack in stacks for image in stack],
        spectrally_whitened=True,
        read_again=images.read_again and partial(_whitened_again, images.read_again),
        preprocessing=images.preprocessing + steps,
    )


def _whitened_again(read_again: Callable[[bool], ImageSet], colour: bool) -> ImageSet:
    return whiten_spectrum(read_again(colour))


def _frequencies(spectrum: Floats) -> Floats:
    down, across = (np.arange(side, dtype=np.float32) / (2 * side) for side in spectrum.shape[1:3])
    return np.asarray(np.hypot(down[:, None], across))


def _power(spectra: list[Floats], band: tuple[float, float]) -> float:
    """The mean square of the coefficients in a band of frequencies."""
    total, count = 0.0, 0
    for spectrum in spectra:
        f = _frequencies(spectrum)
        inside = spectrum[:, (band[0] < f) & (f < band[1])]
        total, count = total + np.square(inside, dtype=np.float64).sum(), count + inside.size
    return total / max(count, 1)
