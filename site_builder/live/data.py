"""The data sets that the live demo fetches: pixels, and their default principal components."""

from contextlib import suppress
from itertools import groupby
from typing import Any

import numpy as np

from gaborlab.common.refusal import Refusal
from gaborlab.data.image_set import ImageSet
from gaborlab.data.patches import Patches, patch_grid
from gaborlab.data.whitening import principal_components
from gaborlab.methods.base import Method, PcaMethod, shape_of_patch
from site_builder.live.table import SIZES, SIZES_WITHOUT_WEBGPU
from site_builder.site import Site

TITLES = {"cifar10": "CIFAR-10", "samples": "Sample photographs", "olshausen": "Olshausen's images"}

# The demo's own two defaults, and that of the published runs.
_SAMPLE_SIZES = (SIZES["patches"], SIZES_WITHOUT_WEBGPU["patches"], PcaMethod.patches)
_AXES = 256
"""The most components that the page keeps."""


def add_data_sets(site: Site, folder: str) -> list[dict[str, Any]]:
    """Writes every data set that is to be had, and describes them, the default first."""
    found = {images.name: images for images in map(site.images, site.live_data_sets)}
    return [_add(site, folder, images) for images in found.values()]


def _add(site: Site, folder: str, images: ImageSet) -> dict[str, Any]:
    shapes = groupby(image.shape for image in images.images)
    pixels = [_add_pixels(site, folder, images)]
    components = [_add_components(site, folder, images, count) for count in _SAMPLE_SIZES]
    with suppress(Refusal):  # Some sets are only grey.
        colour = images.counterpart
        pixels.append(_add_pixels(site, folder, colour))
        # Only a page without WebGPU would take long over these.
        components.append(_add_components(site, folder, colour, SIZES_WITHOUT_WEBGPU["patches"]))
    return {
        "name": images.name,
        "title": TITLES[images.name],
        "pixels": pixels,
        "shapes": [[*shape, len(list(alike))] for shape, alike in shapes],
        "border": images.border,
        "spectrallyWhitened": images.spectrally_whitened,
        "components": components,
    }


def _add_pixels(site: Site, folder: str, images: ImageSet) -> dict[str, Any]:
    parts = np.array_split(images.pixels, 256)  # Each small enough to stay in cache.
    levels = [np.rint(part.clip(0, 1) * 255).astype(np.uint8) for part in parts]
    is_bytes = all(map(np.array_equal, (part / np.float32(255) for part in levels), parts))
    content = (np.concatenate(levels) if is_bytes else images.pixels.astype("<f4")).tobytes()
    name = site.write_named(f"{folder}/data", "-pixels.bin", content)
    return {"path": f"data/{name}", "channels": 3 if images.is_colour else 1, "isBytes": is_bytes}


def _add_components(site: Site, folder: str, images: ImageSet, count: int) -> dict[str, Any]:
    side, seed = Method.patch_size, Method.seed

    def make() -> bytes:
        pca = principal_components(Patches(patch_grid(images, side), count, seed))
        return np.vstack([pca.mean, pca.variances, pca.axes[:_AXES]]).astype("<f4").tobytes()

    name = site.write_cached(f"{folder}/data", "-components.bin", make, images.fingerprint, count)
    shape = shape_of_patch(side, images.is_colour)
    return {"path": f"data/{name}", "patches": count, "seed": seed, "shape": shape, "axes": _AXES}
