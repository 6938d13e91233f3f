"""Takes methods through their steps: checkpoints, progress and divergence."""

import time
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from gaborlab.backends import Backend, open_backend
from gaborlab.common.arrays import Array
from gaborlab.common.progress import Progress
from gaborlab.methods.base import Method, Summary, View
from gaborlab.training import checkpoints
from gaborlab.training.result import Training

Turn: TypeAlias = AbstractContextManager[object]
NO_WAITING: Turn = nullcontext()


class _Timed(NamedTuple):
    time: Array
    state: Any


class _Report(NamedTuple):
    time: Array
    view: View
    share_done: Array | None

    @property
    def finite(self) -> bool:
        values = [self.view.units, *self.view.curves.values()]
        return all(np.isfinite(value).all() for value in values)


@dataclass
class _Log:
    """What has been seen of one run."""

    views: dict[int, View] = field(default_factory=dict)
    last_finite: Any = None
    """The stack of states in which this run was last seen to be finite."""
    diverged_at: int | None = None
    share_done: float = 0


def train_on(
    method: Method[Any], data: Any, backend_name: str = "numpy", progress: Progress | None = None
) -> Training:
    """One run on data that are already in the method's space."""
    return train_together([method], data, open_backend(backend_name), progress)[0]


def train_together(
    methods: Sequence[Method[Any]],
    data: Any,
    backend: Backend,
    progress: Progress | None = None,
    turn: Turn = NO_WAITING,
) -> list[Training]:
    """Runs that differ only in their method's `stackable` knobs, sharing passes over the data.

    Their steps wait for their `turn`; compiling does not, and the wait is not in their time.
    """
    with backend.session():
        began = time.perf_counter()
        stack = _Stack(methods, data, backend)
        seconds = time.perf_counter() - began
        with turn:
            began = time.perf_counter()
            logs = _follow(stack, progress)
        summaries = [stack.summary(log.last_finite, index) for index, log in enumerate(logs)]
        seconds += time.perf_counter() - began
    return [_training(*run, seconds) for run in zip(logs, summaries, strict=True)]


class _Stack:
    """The compiled programs of runs that advance together."""

    def __init__(self, methods: Sequence[Method[Any]], data: Any, backend: Backend) -> None:
        def advance(method: Method[Any], data: Any, timed: _Timed, stop: Array) -> _Timed:
            def unfinished(timed: _Timed) -> Array:
                share = method.share_done(timed.state)
                return (timed.time < stop) & (share is None or share < 1)

            def step(timed: _Timed) -> _Timed:
                return _Timed(timed.time + 1, method.step(backend, data, timed.state, timed.time))

            return backend.repeat_while(unfinished, step, timed)

        def report(method: Method[Any], data: Any, timed: _Timed) -> _Report:
            view = method.view(backend, data, timed.state)
            return _Report(timed.time, view, method.share_done(timed.state))

        def summary(method: Method[Any], data: Any, timed: _Timed) -> Summary:
            return method.summary(backend, data, timed.state)

        starts = [method.start(data) for method in methods]
        self.count = len(methods)
        self.longest = max(method.longest for method in methods)
        self.stops_by_itself = methods[0].share_done(starts[0]) is not None
        self.start = backend.stack([_Timed(np.int32(0), state) for state in starts])
        self._backend = backend
        self._data = backend.load(data, self.count == 1 and methods[0].reads_more_than_it_computes)
        self._advance, self._report, self._summary = (
            backend.compile(program, methods) for program in (advance, report, summary)
        )
        # A first call compiles.
        self.reports(self.advance(self.start, 0))

    def advance(self, states: Any, stop: int) -> Any:
        return self._advance(self._data, states, stop)

    def reports(self, states: Any) -> list[_Report]:
        return self._backend.unstack(self._report(self._data, states), self.count)

    def summary(self, states: Any, index: int) -> Summary:
        summary: Summary = self._backend.unstack(self._summary(self._data, states), self.count)[
            index
        ]
        return summary


def _follow(stack: _Stack, progress: Progress | None) -> list[_Log]:
    schedule = checkpoints.candidates if stack.stops_by_itself else checkpoints.log_spaced
    logs = [_Log() for _ in range(stack.count)]
    states, now = stack.start, 0
    for stop in schedule(stack.longest).tolist():
        before, then = states, now
        # Late checkpoints are far apart, and a progress bar should not wait for them.
        while now < stop:
            now = min(stop, now + max(stack.longest // 200, 20)) if progress else stop
            states = stack.advance(states, now)
            if progress and not stack.stops_by_itself:
                progress(now / stack.longest)
        for index, (log, report) in enumerate(zip(logs, stack.reports(states), strict=True)):
            if log.share_done == 1:
                continue
            if report.finite:
                log.last_finite, log.views[int(report.time)] = states, report.view
                log.share_done = float(report.share_done or 0)
            else:
                _record_divergence(stack, index, log, before, then, stop)
        if progress and stack.stops_by_itself:
            progress(min(log.share_done for log in logs))
        if all(log.share_done == 1 for log in logs):
            break
    return logs


def _record_divergence(
    stack: _Stack, index: int, log: _Log, states: Any, good: int, bad: int
) -> None:
    """Steps are pure, so bisection from the last good checkpoint finds the first bad step."""
    while bad - good > 1:
        middle = (good + bad) // 2
        trial = stack.advance(states, middle)
        if stack.reports(trial)[index].finite:
            states, good = trial, middle
        else:
            bad = middle
    log.last_finite, log.views[good] = states, stack.reports(states)[index].view
    log.diverged_at, log.share_done = bad, 1


def _training(log: _Log, summary: Summary, seconds: float) -> Training:
    steps = checkpoints.choose(np.array(list(log.views)))
    views = [log.views[step] for step in steps.tolist()]
    units = np.stack([view.units for view in views])
    signs = checkpoints.continuing_signs(units)
    filters = [view.filters for view in views if view.filters is not None]
    converged = summary.per_unit.get("converged")
    return Training(
        steps=steps,
        units=units * signs,
        filters=np.stack(filters) * signs if filters else None,
        outputs=summary.outputs,
        curves={
            name: np.array([view.curves[name] for view in views], np.float32)
            for name in sorted(views[0].curves)
        },
        per_unit=dict(sorted(summary.per_unit.items())),
        converged=None if converged is None else bool(converged.all()),
        diverged_at=log.diverged_at,
        seconds=seconds,
    )
