"""The data sets that the live demo fetches: pixels, and their default principal components."""

from itertools import groupby
from typing import Any

import numpy as np

from gaborlab.data.image_set import ImageSet
from gaborlab.data.patches import sample_patches
from gaborlab.data.whitening import principal_components
from gaborlab.methods.base import Method, PcaMethod
from site_builder.live.table import SIZES, SIZES_WITHOUT_WEBGPU
from site_builder.paths import ROOT
from site_builder.site import Files, Site

TITLES = {"cifar10": "CIFAR-10", "samples": "Sample photographs", "olshausen": "Olshausen's images"}

# The demo's own two defaults, and that of the published runs.
_SAMPLE_SIZES = (SIZES["patches"], SIZES_WITHOUT_WEBGPU["patches"], PcaMethod.patches)


def add_data_sets(site: Site, folder: str) -> list[dict[str, Any]]:
    """Writes every data set that is to be had, and describes them, the default first."""
    found = {images.name: images for images in map(site.images, site.live_data_sets)}
    return [_add(site, folder, images) for images in found.values()]


def _add(site: Site, folder: str, images: ImageSet) -> dict[str, Any]:
    # The fingerprint is in the path so that a browser's cache never mixes two builds.
    path = f"data/{images.name}-{images.fingerprint}"
    code = (ROOT / "gaborlab", ROOT / "site_builder" / "live")
    files = site.cached(f"live-{images.name}", lambda: _files(images), images.fingerprint, *code)
    site.write_files(f"{folder}/{path}", files)
    shapes = groupby(image.shape for image in images.images)
    return {
        "name": images.name,
        "title": TITLES[images.name],
        "path": path,
        "isBytes": len(files["pixels.bin"]) == images.pixels.size,
        "shapes": [[*shape, len(list(alike))] for shape, alike in shapes],
        "border": images.border,
        "spectrallyWhitened": images.spectrally_whitened,
        "components": [{"patches": count, "seed": Method.seed} for count in _SAMPLE_SIZES],
    }


def _files(images: ImageSet) -> Files:
    levels = np.rint(images.pixels.clip(0, 1) * 255).astype(np.uint8)
    is_bytes = np.array_equal(levels / np.float32(255), images.pixels)
    files = {"pixels.bin": (levels if is_bytes else images.pixels.astype("<f4")).tobytes()}
    patches = sample_patches(images, max(_SAMPLE_SIZES), Method.patch_size, Method.seed)
    for count in _SAMPLE_SIZES:
        pca = principal_components(patches[:count])
        rows = np.vstack([pca.mean, pca.variances, pca.axes]).astype("<f4")
        files[f"components-{count}-{Method.seed}.bin"] = rows.tobytes()
    return files
