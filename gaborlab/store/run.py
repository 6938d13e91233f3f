"""An analysed run, which looks the same whichever form it was kept in."""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np

from gaborlab.analysis.gabor_fits import GaborFits
from gaborlab.common.arrays import Array, Floats, Integers
from gaborlab.data.patches import as_tiles
from gaborlab.data.whitening import Space
from gaborlab.store.keyframes import Keyframes
from gaborlab.store.record import Record

Track: TypeAlias = Floats | Keyframes
"""K vectors over time. Indexed by checkpoint, it gives K × M coordinates in the run's space."""


@dataclass(frozen=True, eq=False)
class Run:
    """K units, always in display order. What the run's form does not keep is None."""

    record: Record
    gabors: GaborFits
    """The fit to each final basis function."""
    per_unit: dict[str, Array]
    """K values each: the measures of the analysis, and the method's own."""
    spectrum: Floats | None = None
    """The variances of all the principal components of the patches, largest first."""
    histograms: Integers | None = None
    """K × 81 counts of each unit's projections, between `HISTOGRAM_EDGES`."""
    space: Space | None = None
    unit_track: Track | None = None
    filter_track: Track | None = None
    """Only where a unit's filter is not the vector in `unit_track`."""
    output_track: Track | None = None
    """One checkpoint: the last."""

    @property
    def name(self) -> str:
        return self.record.name

    @property
    def r2(self) -> Floats:
        return self.gabors.r2

    @cached_property
    def steps(self) -> Integers:
        """The time of each checkpoint."""
        return np.array(self.record.steps, np.int64)

    @cached_property
    def curves(self) -> dict[str, Floats]:
        """One value for each checkpoint; NaN where it was not measured."""
        return {name: np.array(values, float) for name, values in self.record.curves.items()}

    @property
    def has_history(self) -> bool:
        """Whether checkpoints before the last can be drawn."""
        return self.record.keep in ("full", "compact")

    @cached_property
    def basis(self) -> Floats | None:
        """K × size × size final basis functions."""
        return self.basis_at(-1)

    @cached_property
    def filters(self) -> Floats | None:
        return self.filters_at(-1)

    @cached_property
    def outputs(self) -> Floats | None:
        """The final output vectors of a method that reconstructs, as tiles."""
        return self._tiles(self.output_track, -1)

    def basis_at(self, checkpoint: int) -> Floats | None:
        """The basis at `steps[checkpoint]`. A unit not yet begun is zero."""
        return self._tiles(self.unit_track, checkpoint)

    def filters_at(self, checkpoint: int) -> Floats | None:
        track = self.unit_track if self.filter_track is None else self.filter_track
        return self._tiles(track, checkpoint, as_filters=True)

    def _tiles(self, track: Track | None, index: int, as_filters: bool = False) -> Floats | None:
        from_end = range(-len(self.steps), 0)[index]
        if track is None or self.space is None or -from_end > len(track):
            return None
        to_pixels = self.space.filters if as_filters else self.space.basis_functions
        return as_tiles(to_pixels(track[from_end]))
