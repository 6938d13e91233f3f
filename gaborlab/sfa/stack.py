"""Slow feature analysis, applied once or stage upon stage."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Self

import numpy as np

from gaborlab.common.arrays import Array, Floats
from gaborlab.common.memory import require_memory
from gaborlab.common.refusal import Refusal
from gaborlab.sfa.signal import Signal, as_signal, is_several
from gaborlab.sfa.solvers import SOLVERS
from gaborlab.sfa.stage import Stage, fit_stage


@dataclass(eq=False)
class Stack:
    """The work of `SFA`, without scikit-learn."""

    n_components: int | None = None
    """Outputs of each stage. By default all, or in a stack as many as there are channels."""
    degree: int = 1
    """Of the polynomials that are searched."""
    expansion: Callable[[Floats], Array] | None = None
    """Turns time × channels into time × features, each row by itself, ahead of the polynomials."""
    stages: int = 1
    clip: float | None = None
    """The bound on what one stage passes to the next. The last stage's outputs are not clipped."""
    solver: str = "sphering"
    """Or "generalized"."""

    def fit(self, X: Array) -> Self:
        self._check_parameters()
        signal = as_signal(X)
        channels = signal.channels
        most = self.n_components or (channels if self.stages > 1 else None)
        stages: list[Stage] = []
        for _ in range(self.stages):
            signal = self._input_after(stages[-1] if stages else None, signal)
            stage = fit_stage(signal, self.degree, most, SOLVERS[self.solver])
            if stage.rank < (self.n_components or 0):
                raise Refusal(
                    f"{self.n_components:,} outputs were asked for, but the expanded signal "
                    f"varies in only {stage.rank:,} independent directions."
                )
            stages.append(stage)
        self.stages_, self.channels_ = stages, channels
        self.delta_, self.eta_, self.autocorrelation_ = (
            stage.delta,
            stage.eta,
            stage.autocorrelation,
        )
        return self

    def transform(self, X: Array) -> Array:
        """The outputs, slowest first, as one sequence or several, as `X` is."""
        *_, (stage, signal) = self._walk(X)
        return _outputs(stage, signal, X)

    def staged_transform(self, X: Array) -> Iterator[Array]:
        """The outputs of each stage in turn."""
        return (_outputs(stage, signal, X) for stage, signal in self._walk(X))

    def _check_parameters(self) -> None:
        counts = {"degree": self.degree, "number of stages": self.stages}
        if self.n_components is not None:
            counts["number of outputs"] = self.n_components
        for name, count in counts.items():
            if not isinstance(count, Integral) or count < 1:
                raise Refusal(f"The {name} must be a whole number from 1 up, not {count!r}.")
        if self.clip is not None and not (isinstance(self.clip, Real) and self.clip > 0):
            raise Refusal(f"clip must be a positive number or None, not {self.clip!r}.")
        if self.expansion is not None and not callable(self.expansion):
            raise Refusal("expansion must be a function. For polynomials, set degree.")
        if self.solver not in SOLVERS:
            raise Refusal(f"solver must be {' or '.join(SOLVERS)}, not {self.solver!r}.")

    def _walk(self, data: Array) -> Iterator[tuple[Stage, Signal]]:
        """Each stage, with what it reads."""
        signal = as_signal(data)
        if signal.channels != self.channels_:
            raise Refusal(
                f"The signal has {signal.channels} channels, "
                f"and SFA was fitted on {self.channels_}. Reshape your data to time × channels."
            )
        for previous, stage in zip([None, *self.stages_], self.stages_, strict=False):
            signal = self._input_after(previous, signal)
            yield stage, signal

    def _input_after(self, previous: Stage | None, signal: Signal) -> Signal:
        if previous:
            bound = self.clip or np.inf
            signal = signal.map(lambda rows: previous(rows).clip(-bound, bound))
        return signal.map(self._expand) if self.expansion else signal

    def _expand(self, rows: Floats) -> Floats:
        assert self.expansion
        # A copy, because a function that works in place would alter the caller's signal.
        expanded = np.asarray(self.expansion(rows.copy()))
        if expanded.ndim != 2 or len(expanded) != len(rows) or not expanded.size:
            raise Refusal(
                f"The expansion must give one row for each row, "
                f"and it turned shape {rows.shape} into {expanded.shape}."
            )
        if expanded.dtype.kind not in "buif" or not np.isfinite(expanded).all():
            raise Refusal("The expansion gave values that are NaN, infinite or not real.")
        return expanded.astype(np.float64, copy=False)


def _outputs(stage: Stage, signal: Signal, data: Array) -> Array:
    count = len(stage.delta)
    require_memory(8 * signal.length * count, f"{count:,} outputs", "Keep fewer.")
    outputs = Signal(lambda span: stage(signal.read(span)), signal.ends, count).array()
    if not is_several(data):
        return outputs
    if isinstance(data, list | tuple):
        return np.split(outputs, signal.ends[:-1])
    return outputs.reshape(len(data), -1, count)
