"""What the driver asks of a backend, and how NumPy and JAX answer with a method's Python step."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from gaborlab.backends import Backend
from gaborlab.common.arrays import Array
from gaborlab.methods.base import Method, Summary, View


class Report(NamedTuple):
    time: Array
    view: View
    share_done: Array | None
    diverged: Array = False

    @property
    def finite(self) -> bool:
        values = [self.view.units, *self.view.curves.values()]
        return not self.diverged and all(np.isfinite(value).all() for value in values)


class Stepper(ABC):
    """Runs that advance together. Their `states` can be returned to, however far they have gone."""

    hardware: str
    stops_by_itself: bool
    start: Any

    @abstractmethod
    def advance(self, states: Any, stop: int) -> Any: ...

    @abstractmethod
    def reports(self, states: Any) -> list[Report]: ...

    @abstractmethod
    def summary(self, states: Any, index: int) -> Summary: ...


class _Timed(NamedTuple):
    time: Array
    state: Any


def _advance(
    method: Method[Any], backend: Backend, data: Any, timed: _Timed, stop: Array
) -> _Timed:
    def unfinished(timed: _Timed) -> Array:
        share = method.share_done(timed.state)
        return (timed.time < stop) & method.is_moving(timed.state) & (share is None or share < 1)

    def step(timed: _Timed) -> _Timed:
        return _Timed(timed.time + 1, method.step(backend, data, timed.state, timed.time))

    def steps_and_interlude(begun: _Timed) -> _Timed:
        def is_due(timed: _Timed) -> Array:
            return (timed.time > begun.time) & method.is_due(backend, timed.state, timed.time)

        timed = backend.repeat_while(lambda now: unfinished(now) & ~is_due(now), step, begun)
        interlude = partial(method.interlude, backend, data, time=timed.time)
        return timed._replace(state=backend.when(is_due(timed), interlude, timed.state))

    only_steps = method.is_due(backend, timed.state, timed.time) is None
    time, state = backend.repeat_while(
        unfinished, step if only_steps else steps_and_interlude, timed
    )
    return _Timed(backend.xp.where(method.is_moving(state), time, stop)[()], state)


class ArrayStepper(Stepper):
    def __init__(
        self, methods: Sequence[Method[Any]], data: Any, starts: Sequence[Array], backend: Backend
    ) -> None:
        def advance(method: Method[Any], data: Any, timed: _Timed, stop: Array) -> _Timed:
            return _advance(method, backend, data, timed, stop)

        def report(method: Method[Any], data: Any, timed: _Timed) -> Report:
            view = method.view(backend, data, timed.state)
            return Report(timed.time, view, method.share_done(timed.state))

        def summary(method: Method[Any], data: Any, timed: _Timed) -> Summary:
            return method.summary(backend, data, timed.state)

        self._data = data = backend.load(data, methods)
        states = [method.start(data, units) for method, units in zip(methods, starts, strict=True)]
        self._count = len(methods)
        self.hardware = backend.hardware()
        self.stops_by_itself = methods[0].share_done(states[0]) is not None
        self.start = backend.stack([_Timed(np.int32(0), state) for state in states])
        self._backend = backend
        self._advance, self._report, self._summary = (
            backend.compile(program, methods) for program in (advance, report, summary)
        )
        # A first call compiles.
        self.reports(self.advance(self.start, 0))

    def advance(self, states: Any, stop: int) -> Any:
        return self._advance(self._data, states, stop)

    def reports(self, states: Any) -> list[Report]:
        return self._backend.unstack(self._report(self._data, states), self._count)

    def summary(self, states: Any, index: int) -> Summary:
        summary: Summary = self._backend.unstack(self._summary(self._data, states), self._count)[
            index
        ]
        return summary
