"""The Gabor functions that were fitted to a set of tiles."""

from dataclasses import dataclass

import numpy as np

from gaborlab.common.arrays import Array, Floats

GABOR_R2 = 0.8
LOCALISED_WIDTH = 5 / 16
"""As a share of the tile's side."""


@dataclass(frozen=True, eq=False)
class GaborFits:
    """amplitude · exp(−½ (a/σ_across)² − ½ (b/σ_along)²) · cos(2π · frequency · a + phase).

    From the centre, a runs across the stripes and b along them. Each array has one value a tile.
    """

    size: int
    r2: Floats
    """The share of the variance about the tile's mean that is explained; 0 for a flat tile."""
    x: Floats
    """The centre's column, counted from 0 at the left pixel."""
    y: Floats
    """The centre's row, counted from 0 at the top pixel."""
    orientation: Floats
    """Of the stripes, in degrees anticlockwise, 0 to 180: 0 is horizontal and 90 is vertical."""
    frequency: Floats
    """Cycles a pixel."""
    sigma_across: Floats
    sigma_along: Floats
    amplitude: Floats
    phase: Floats
    """Radians, −π to π."""

    @property
    def nx(self) -> Floats:
        return self.sigma_across * self.frequency

    @property
    def ny(self) -> Floats:
        return self.sigma_along * self.frequency

    @property
    def is_gabor(self) -> Array:
        return self.r2 > GABOR_R2

    @property
    def is_localised(self) -> Array:
        widest = np.maximum(self.sigma_across, self.sigma_along)
        return self.is_gabor & (widest < LOCALISED_WIDTH * self.size)

    def columns(self) -> dict[str, Floats]:
        return {name: values for name, values in vars(self).items() if name != "size"}

    def render(self) -> Floats:
        """The fitted functions as tiles."""
        each = {name: values[:, None, None] for name, values in self.columns().items()}
        rows, columns = np.indices((self.size, self.size))
        right, down = columns - each["x"], rows - each["y"]
        angle = np.radians(each["orientation"])
        across = right * np.sin(angle) + down * np.cos(angle)
        along = right * np.cos(angle) - down * np.sin(angle)
        spread = (across / each["sigma_across"]) ** 2 + (along / each["sigma_along"]) ** 2
        carrier = np.cos(2 * np.pi * each["frequency"] * across + each["phase"])
        return np.asarray(each["amplitude"] * np.exp(-spread / 2) * carrier, np.float32)
