"""Image sequences: what a window sees as it shifts, turns and zooms over a still picture."""

import numpy as np
from scipy.ndimage import map_coordinates

from gaborlab.common.arrays import Floats
from gaborlab.data.image_set import ImageSet

FRAMES, SIZE = 100, 16
SHIFT, TURN, ZOOM = 1.0, 0.06, 0.02
"""Standard deviations of a frame's change: pixels along each axis, radians, and log scale."""
SCALES = (0.3, 2.0)
"""Image pixels to a window's pixel as a walk starts: the range in Berkes and Wiskott's program."""


def wandering_windows(images: ImageSet, count: int, random: np.random.Generator) -> Floats:
    """`count` × frames × pixels. A walk that would cross an image's border is drawn again."""
    rows, columns = np.indices((SIZE, SIZE)).reshape(2, -1) - (SIZE - 1) / 2
    sequences = np.empty((count, FRAMES, SIZE**2), np.float32)
    done = 0
    while done < count:
        image = images.images[int(random.integers(len(images.images)))]
        walk = random.normal(0, (SHIFT, SHIFT, TURN, ZOOM), (FRAMES, 4)).cumsum(axis=0)
        walk[:, :3] += random.uniform(0, (*image.shape, 2 * np.pi))
        walk[:, 3] += np.log(random.uniform(*SCALES))
        down, across, turn, zoom = walk.T[:, :, None]
        # As complex numbers, the window's points turn and zoom by one product.
        points = across + 1j * down + np.exp(zoom + 1j * turn) * (columns + 1j * rows)
        places = np.stack([points.imag, points.real])
        last = np.array(image.shape) - 1 - images.border
        if places.min() >= images.border and (places.max(axis=(1, 2)) <= last).all():
            map_coordinates(image, places, output=sequences[done], order=1)
            done += 1
    return sequences
