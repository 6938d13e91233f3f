"""A converging network of small SFA modules over a row of sensors."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from gaborlab.common.arrays import Array, Floats
from gaborlab.common.refusal import Refusal
from gaborlab.sfa.signal import as_signal
from gaborlab.sfa.stack import Stack


@dataclass(eq=False)
class Hierarchy:
    """Each node pools a few neighbours below it by linear SFA, then applies quadratic SFA."""

    fields: tuple[tuple[int, int], ...] = ((9, 4), (3, 2), (3, 2), (3, 2))
    """For each layer, how many neighbours a node reads, and how far apart the nodes are."""
    n_components: int = 9
    clip: float = 3.7
    """The bound on every module's outputs."""

    @property
    def sensors(self) -> int:
        """The width of the row that converges on one node."""
        count = 1
        for width, stride in reversed(self.fields):
            count = (count - 1) * stride + width
        return count

    def fit(self, X: Array) -> Self:
        """Train layer by layer, from the bottom, on one sequence of time × sensors."""
        below = self._sensed(X)
        self.layers_: list[list[list[Stack]]] = []
        for field in self.fields:
            inputs = _receptive_fields(below, *field)
            nodes = [self._fit_node(signal) for signal in inputs]
            below = self._layer_outputs(nodes, inputs)
            self.layers_.append(nodes)
        return self

    def staged_transform(self, X: Array) -> Iterator[Floats]:
        """Each layer's outputs, as time × nodes × outputs."""
        below = self._sensed(X)
        for field, nodes in zip(self.fields, self.layers_, strict=True):
            below = self._layer_outputs(nodes, _receptive_fields(below, *field))
            yield below

    def _sensed(self, data: Array) -> Floats:
        signal = as_signal(data)
        if signal.channels != self.sensors or len(signal.ends) > 1:
            raise Refusal(f"This hierarchy reads one sequence of time × {self.sensors} sensors.")
        return signal.array()[:, :, None]

    def _fit_node(self, signal: Floats) -> list[Stack]:
        linear = Stack(self.n_components).fit(signal)
        return [linear, Stack(self.n_components, degree=2).fit(self._through([linear], signal))]

    def _through(self, modules: list[Stack], signal: Floats) -> Floats:
        for module in modules:
            signal = module.transform(signal).clip(-self.clip, self.clip)
        return signal

    def _layer_outputs(self, nodes: list[list[Stack]], inputs: list[Floats]) -> Floats:
        return np.stack(list(map(self._through, nodes, inputs)), axis=1)


def _receptive_fields(below: Floats, width: int, stride: int) -> list[Floats]:
    starts = range(0, below.shape[1] - width + 1, stride)
    return [below[:, start : start + width].reshape(len(below), -1) for start in starts]
