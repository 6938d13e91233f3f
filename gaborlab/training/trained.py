"""What training returns: plain arrays at once, and their analysis when it is first needed."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from gaborlab.analysis.gabor_fits import GaborFits
from gaborlab.common.arrays import Floats
from gaborlab.store import Record, Run
from gaborlab.store.coding import Coder
from gaborlab.store.model import Model, outline
from gaborlab.training.result import Training


class Trained(Model):
    """K units over D features, as rows, in the order in which the method holds them."""

    def __init__(
        self, name: str, training: Training, coder: Coder, analysis: Callable[[], Run]
    ) -> None:
        self._name, self._units, self._coder = name, training.units, coder
        self._analysis: Callable[[], Run] | Run = analysis
        self.space, self.mean = coder.space, coder.space.mean
        self.filters = self.space.filters(coder.filters)
        self.outputs = None if coder.outputs is None else self.space.basis_functions(coder.outputs)
        self.steps, self.curves, self.per_unit = training.steps, training.curves, training.per_unit
        self.converged, self.diverged_at = training.converged, training.diverged_at

    @property
    def coder(self) -> Coder:
        return self._coder

    @property
    def run(self) -> Run:
        # The analysis holds the training data, which this lets go of.
        if not isinstance(self._analysis, Run):
            self._analysis = self._analysis()
        return self._analysis

    @property
    def patch_shape(self) -> tuple[int, ...] | None:
        return self._coder.patch_shape

    @cached_property
    def basis(self) -> Floats:
        """K × D: what each unit adds to a sample."""
        return self.space.basis_functions(self._units[-1])

    @cached_property
    def history(self) -> Floats:
        """T × K × D: the basis at each of `steps`."""
        return self.space.basis_functions(self._units)

    @property
    def record(self) -> Record:
        return self.run.record

    @property
    def gabors(self) -> GaborFits:
        return self.run.gabors

    @property
    def r2(self) -> Floats:
        return self.run.r2

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds the measures, and never the samples."""
        run = self.run
        return vars(self) | {"_analysis": run}

    def __repr__(self) -> str:
        ending = (int(self.steps[-1]), self.converged, self.diverged_at)
        return outline(f"Trained {self._name}", len(self.basis), self.patch_shape, *ending)
