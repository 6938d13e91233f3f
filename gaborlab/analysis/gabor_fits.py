"""The Gabor functions that were fitted to a set of tiles."""

from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np

from gaborlab.analysis.colour import CHROMATIC, GREY_AXIS, OPPONENT_HUES, hue_of
from gaborlab.analysis.tuning import circular_variance, tuning_of
from gaborlab.common.arrays import Array, Floats

GABOR_R2 = 0.8
LOCALISED_WIDTH = 5 / 16
"""As a share of the tile's side."""
KINDS = ("gabor", "blob", "pixel", "none")

# A Gabor function also fits a pixel, a blob and a centre with a surround. These tell them apart.
_ONE_PIXEL = 0.5
"""The share of the energy in the strongest pixel."""
_BAND_PASS = 0.5
"""The power at zero frequency, as a share of the peak's."""
_ORIENTED = 0.55
"""The circular variance of the power. A round edge, the least oriented of Gabors, has 0.5."""


@dataclass(frozen=True, eq=False)
class GaborFits:
    """amplitude · exp(−½ (a/σ_across)² − ½ (b/σ_along)²) · cos(2π · frequency · a + phase).

    From the centre, a runs across the stripes and b along them. Each array has one value a tile.
    In colour, that function is multiplied by `colour`.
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
    """The carrier's, in cycles a pixel. A narrow fit leaves it open: see `peak_frequency`."""
    sigma_across: Floats
    sigma_along: Floats
    amplitude: Floats
    phase: Floats
    """Radians, −π to π."""
    red: Floats | None = None
    """None for grey tiles, as are the next three."""
    green: Floats | None = None
    blue: Floats | None = None
    chroma: Floats | None = None
    """The share of the tile's energy that lies off the grey axis."""

    @property
    def colour(self) -> Floats:
        """count × 3: unit vectors of red, green and blue. A unit has the opposite colour too."""
        if self.chroma is None:
            return np.tile(GREY_AXIS, (len(self.r2), 1))
        return np.array([self.red, self.green, self.blue]).T

    @property
    def is_chromatic(self) -> Array:
        return np.zeros(len(self.r2), bool) if self.chroma is None else self.chroma > CHROMATIC

    @property
    def colour_name(self) -> Array:
        """`grey`, or for a chromatic unit the nearest of `OPPONENT_HUES`."""
        hues, centres = hue_of(self.colour)[:, None], list(OPPONENT_HUES.values())
        nearest = np.cos(2 * np.radians(hues - centres)).argmax(axis=1)
        return np.where(self.is_chromatic, np.array(list(OPPONENT_HUES))[nearest], "grey")

    @property
    def kind(self) -> Array:
        """One of `KINDS`. A Gabor fits well, and is oriented, band-pass and more than a pixel."""
        return self._probed[0]

    @property
    def peak_frequency(self) -> Floats:
        """Where the fitted function's spectrum peaks, in cycles a pixel."""
        return self._probed[1]

    @property
    def nx(self) -> Floats:
        """The envelope's width across the stripes, in cycles of `peak_frequency`."""
        return self.sigma_across * self.peak_frequency

    @property
    def ny(self) -> Floats:
        return self.sigma_along * self.peak_frequency

    @property
    def is_gabor(self) -> Array:
        return np.asarray(self.kind == "gabor")

    @property
    def is_localised(self) -> Array:
        widest = np.maximum(self.sigma_across, self.sigma_along)
        return self.is_gabor & (widest < LOCALISED_WIDTH * self.size)

    def parameters(self) -> dict[str, Floats]:
        """What was fitted, from which all else follows."""
        values = {field.name: getattr(self, field.name) for field in fields(self)[1:]}
        return {name: each for name, each in values.items() if each is not None}

    def columns(self) -> dict[str, Array]:
        derived = ("kind", "peak_frequency", "nx", "ny")
        return self.parameters() | {name: getattr(self, name) for name in derived}

    def render(self) -> Floats:
        """The fitted functions as tiles."""
        if self.chroma is None:
            return self._patterns()
        return self._patterns()[..., None] * self.colour.astype(np.float32)[:, None, None]

    def _patterns(self) -> Floats:
        each = {name: v.astype(np.float32)[:, None, None] for name, v in self.parameters().items()}
        rows, columns = np.indices((self.size, self.size), np.float32, sparse=True)
        right, down = columns - each["x"], rows - each["y"]
        angle = np.radians(each["orientation"])
        across = right * np.sin(angle) + down * np.cos(angle)
        along = right * np.cos(angle) - down * np.sin(angle)
        spread = (across / each["sigma_across"]) ** 2 + (along / each["sigma_along"]) ** 2
        carrier = np.cos(2 * np.pi * each["frequency"] * across + each["phase"])
        # Far from the centre the envelope would be denormal, which is many times slower.
        envelope = np.exp(-np.minimum(spread, 100) / 2)
        return np.asarray(each["amplitude"] * envelope * carrier, np.float32)

    @cached_property
    def _probed(self) -> tuple[Array, Floats]:
        """From the function as drawn, since pixels and the tile's edge change its spectrum."""
        drawn = replace(self, amplitude=np.sign(self.amplitude))._patterns()
        drawn /= np.abs(drawn).max(axis=(1, 2), keepdims=True) + 1e-30
        drawn[np.abs(drawn) < 1e-6] = 0
        tuning = tuning_of(drawn)
        is_pixel = _ONE_PIXEL * np.square(drawn).sum(axis=(1, 2)) < 1
        is_oriented = circular_variance(tuning.curves**2) < _ORIENTED
        cases = [~(self.r2 > GABOR_R2), is_pixel, is_oriented & (tuning.uniform**2 < _BAND_PASS)]
        return np.select(cases, ["none", "pixel", "gabor"], "blob"), tuning.peak_frequency
