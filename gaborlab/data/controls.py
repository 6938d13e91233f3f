"""Images for control experiments: with their structure taken out, or with some set aside."""

from dataclasses import replace

import numpy as np

from gaborlab.common.arrays import Floats
from gaborlab.common.random import Stream, integers, normals
from gaborlab.common.refusal import Refusal
from gaborlab.data.image_set import ImageSet

CONTROLS = ("none", "scrambled", "white-noise")


def with_control(images: ImageSet, control: str, seed: int) -> ImageSet:
    if control == "none":
        return images
    alter, step = {
        "scrambled": (_scrambled, "each image's phases scrambled"),
        "white-noise": (_white_noise, "each pixel replaced by a random one"),
    }[control]
    return replace(images, images=alter(images, seed), preprocessing=(*images.preprocessing, step))


def split(images: ImageSet, count: int) -> tuple[ImageSet, ImageSet]:
    """The images to train on, and `count` others from evenly through the set.

    With none set aside, both are all the images.
    """
    total = len(images.images)
    if count == 0:
        return images, images
    if count >= total:
        raise Refusal(f"held_out_images is {count}, which leaves none of {total} to train on.")
    held = {(2 * place + 1) * total // (2 * count) for place in range(count)}
    steps = (*images.preprocessing, f"{count} of {total} images held out")

    def part(places: list[int]) -> ImageSet:
        origins = [images.origins[place] for place in places if images.origins]
        chosen = [images.images[place] for place in places]
        return replace(images, images=chosen, origins=origins, preprocessing=steps)

    return part(sorted(set(range(total)) - held)), part(sorted(held))


def _scrambled(images: ImageSet, seed: int) -> list[Floats]:
    """Each keeps its amplitude spectrum, and so its correlations, but loses its edges."""
    scrambled = []
    for place, image in enumerate(images.images):
        shape = image.shape[:2]
        own_seed = (seed * len(images.images) + place) % 2**32
        turns = np.exp(1j * np.angle(np.fft.rfft2(normals(own_seed, Stream.SIGNS, *shape))))
        turns[0, 0] = 1
        spectrum = np.fft.rfft2(np.atleast_3d(image), axes=(0, 1)) * turns[..., None]
        turned = np.fft.irfft2(spectrum, shape, axes=(0, 1))
        scrambled.append(turned.reshape(image.shape).astype(np.float32))
    return scrambled


def _white_noise(images: ImageSet, seed: int) -> list[Floats]:
    """Independent pixels, which keep the heavy tails of the real ones."""
    pixels = images.pixels.reshape(-1, *images.images[0].shape[2:])
    drawn = pixels[integers(seed, Stream.SIGNS, np.arange(len(pixels)), len(pixels))]
    parts = np.split(drawn.ravel(), np.cumsum([image.size for image in images.images])[:-1])
    return [part.reshape(image.shape) for part, image in zip(parts, images.images, strict=True)]
