"""Starts a run from the units of an earlier one."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from gaborlab.common.arrays import Array, Floats
from gaborlab.common.refusal import Refusal
from gaborlab.common.vectors import unit_rows
from gaborlab.data.samples import as_numbers, as_samples
from gaborlab.data.whitening import Space
from gaborlab.methods import Method
from gaborlab.store import Run
from gaborlab.training.trained import Trained


@dataclass(frozen=True, eq=False)
class Start:
    label: str
    basis: Floats
    """K × D basis functions."""
    sizes: dict[str, int]
    """The values that these units suggest for the knobs that set a run's size."""

    @staticmethod
    def of(start: Trained | Run | Array) -> "Start":
        if not isinstance(start, Trained | Run):
            tiles = np.atleast_2d(as_numbers(start, "start"))
            basis = as_samples(tiles.reshape(len(tiles), -1), "start")
            return Start("an array", basis, {"units": len(basis)})
        rows = start.basis
        if rows is None or start.space is None:
            raise Refusal("That run was kept as metrics, so it has no units to start from.")
        sizes = {"units": len(rows), "dims": len(start.space.scales)}
        if shape := start.patch_shape:
            sizes |= {"patch_size": shape[0], "colour": len(shape) == 3}
        label = start.name if isinstance(start, Run) else "an earlier result"
        return Start(label, rows.reshape(len(rows), -1), sizes)

    def units_for(self, method: Method[Any], space: Space) -> Array:
        """What takes the place of the method's `first_units`."""
        if self.basis.shape != (wanted := (method.shape[0], len(space.mean))):
            raise Refusal(
                f"start has {len(self.basis)} units of {self.basis.shape[1]} values, "
                f"and this run has {wanted[0]} of {wanted[1]}."
            )
        units = (self.basis / space.spreads) @ space.axes.T / space.scales
        if not units.any(axis=1).all():
            raise Refusal(f"Unit {units.any(axis=1).argmin()} of start is zero.")
        if method.starts_from == "identity":
            # Such a method learns the unmixing matrix, whose inverse is its basis.
            return np.linalg.pinv(units).T.astype(np.float32)
        return unit_rows(units)
