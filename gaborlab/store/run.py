"""An analysed run, which looks the same whichever form it was kept in."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from gaborlab.analysis.gabor_fits import GaborFits
from gaborlab.common.arrays import Array, Floats, Integers
from gaborlab.common.refusal import Refusal
from gaborlab.data.whitening import Space
from gaborlab.methods import METHODS, Method
from gaborlab.store.coding import Coder
from gaborlab.store.keyframes import Keyframes
from gaborlab.store.model import Model, outline
from gaborlab.store.record import Record

Track: TypeAlias = Floats | Keyframes
"""K vectors over time. Indexed by checkpoint, it gives K × M coordinates in the run's space."""


class _NoFits(GaborFits):
    @property
    def _probed(self) -> tuple[Array, Floats]:
        return np.full(len(self.r2), "none"), self.r2


def no_fits(count: int) -> GaborFits:
    """For units that are not tiles: every value is NaN."""
    needed = [field.name for field in fields(GaborFits)[1:] if field.default is not None]
    return _NoFits(0, **dict.fromkeys(needed, np.full(count, np.nan, np.float32)))


@dataclass(frozen=True, eq=False, repr=False)
class Run(Model):
    """K units as tiles, in display order. What the run's form does not keep is None."""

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
    rule: type[Method[Any]] | None = None
    """The method's class, which a user's own rule needs in order to encode."""

    def __repr__(self) -> str:
        title, ending = (
            f"Run {self.name} of {self.record.method}",
            (self.converged, self.diverged_at),
        )
        return outline(title, len(self.r2), self.patch_shape, self.record.steps[-1], *ending)

    @property
    def run(self) -> "Run":
        return self

    @cached_property
    def coder(self) -> Coder:
        record, kind = self.record, self.rule or METHODS.get(self.record.method)
        if self.space is None or self.unit_track is None:
            raise Refusal(f"{self.name} was kept as metrics, so it has no units.")
        if kind is None and not record.linear:
            raise Refusal(
                f"{self.name} encodes by a rule of its own. Pass the class of {record.method} to "
                "load_run, as rule=."
            )
        if kind and (unknown := record.knobs.keys() - vars(kind()).keys()):
            raise Refusal(f"{self.name} has a knob {min(unknown)!r}, which {kind.name} lacks.")
        units = self.unit_track[-1]
        filters = units if self.filter_track is None else self.filter_track[-1]
        outputs = None if self.output_track is None else self.output_track[-1]
        method = kind(**record.knobs) if kind else None
        return Coder(method, self.space, units, filters, outputs, self.patch_shape)

    @property
    def patch_shape(self) -> tuple[int, ...] | None:
        return self.record.patch_shape

    @property
    def converged(self) -> bool | None:
        return self.record.converged

    @property
    def diverged_at(self) -> int | None:
        return self.record.diverged_at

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
        """K final basis functions, each of `patch_shape`; K × D if the samples are not patches."""
        return self.basis_at(-1)

    @cached_property
    def filters(self) -> Floats | None:
        return self.filters_at(-1)

    @cached_property
    def outputs(self) -> Floats | None:
        """The final output vectors of a method that reconstructs, as tiles."""
        return self._tiles(self.output_track, -1)

    @property
    def mean(self) -> Floats | None:
        """What is taken from each sample first, as a tile."""
        return None if self.space is None else self.space.mean.reshape(self.patch_shape or -1)

    @cached_property
    def history(self) -> Floats | None:
        """The basis at each of `steps`."""
        times = range(len(self.steps))
        return np.array([self.basis_at(time) for time in times]) if self.has_history else None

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
        rows = to_pixels(track[from_end])
        return rows.reshape(len(rows), *(self.patch_shape or [-1]))
