"""Olshausen and Field's whitening filter, which sparse coding's constants assume."""

from dataclasses import replace

import numpy as np

from runs.arrays import Floats
from runs.data.image_set import ImageSet

CUTOFF = 0.4
"""f₀, in cycles a pixel."""
PIXEL_VARIANCE = 0.1


def whiten_spectrum(images: ImageSet) -> ImageSet:
    """Filter by R(f) = f·exp(−(f/f₀)⁴), then scale the whole set to a pixel variance of 0.1."""
    if images.spectrally_whitened:
        return images
    filtered = [_filter(image) for image in images.images]
    power = sum(np.square(image).sum(dtype=np.float64) for image in filtered)
    gain = np.float32(np.sqrt(PIXEL_VARIANCE * sum(image.size for image in filtered) / power))
    steps = (
        f"filtered by R(f) = f·exp(−(f/{CUTOFF})⁴)",
        f"scaled to pixel variance {PIXEL_VARIANCE}",
    )
    return replace(
        images,
        images=[image * gain for image in filtered],
        spectrally_whitened=True,
        preprocessing=images.preprocessing + steps,
    )


def _filter(image: Floats) -> Floats:
    from scipy.fft import dctn, idctn

    down, across = (np.arange(side, dtype=np.float32) / (2 * side) for side in image.shape)
    f = np.hypot(down[:, None], across)
    filtered: Floats = idctn(dctn(image) * f * np.exp(-((f / CUTOFF) ** 4)))
    return filtered
