"""Takes methods through their steps: checkpoints, progress and divergence."""

import logging
import time
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

import numpy as np

from gaborlab.backends import Unsupported, require_backend
from gaborlab.common.arrays import Array
from gaborlab.common.progress import Progress
from gaborlab.common.refusal import Refusal
from gaborlab.data.patches import PatchGrid
from gaborlab.methods.base import Method, View
from gaborlab.training import checkpoints
from gaborlab.training.choice import open_stepper, quickest_first
from gaborlab.training.result import Training
from gaborlab.training.stepping import Stepper

Turn: TypeAlias = AbstractContextManager[object]
NO_WAITING: Turn = nullcontext()


@dataclass
class _Log:
    """What has been seen of one run."""

    views: dict[int, View] = field(default_factory=dict)
    last_finite: Any = None
    """The stack of states in which this run was last seen to be finite."""
    diverged_at: int | None = None
    share_done: float = 0


def train_on(
    method: Method[Any],
    data: Any,
    backend: str = "numpy",
    progress: Progress | None = None,
    start: Array | None = None,
) -> Training:
    """One run on data that are already in the method's space."""
    return train_together([method], data, backend, progress, start=start)[0]


def train_together(
    methods: Sequence[Method[Any]],
    data: Any,
    backend: str,
    progress: Progress | None = None,
    turn: Turn = NO_WAITING,
    threads: int | None = None,
    start: Array | None = None,
) -> list[Training]:
    """Runs that differ only in their method's `stackable` knobs, sharing passes over the data.

    On a GPU their steps wait for their `turn`; compiling does not, and the wait is not in their
    time. `start` replaces the method's `first_units`.
    """
    require_backend(backend)
    features = len(data.down) if isinstance(data, PatchGrid) else data.shape[1]
    starts = [method.first_units(features) if start is None else start for method in methods]
    for name in quickest_first(methods[0], threads) if backend == "auto" else [backend]:
        began, needs_gpu = time.perf_counter(), backend == "auto" and name != "numpy"
        try:
            with open_stepper(name, methods, data, starts, threads, needs_gpu) as stepper:
                waiting = time.perf_counter()
                with NO_WAITING if name == "numpy" else turn:
                    began += time.perf_counter() - waiting
                    logs = _follow(stepper, methods, progress)
                trainings = [_training(stepper, *run) for run in enumerate(logs)]
        except Unsupported as error:
            cause = f"The {name} backend cannot do this run: {error}."
            if backend == "auto":
                logging.getLogger("gaborlab").warning("%s Going on with the next.", cause)
        else:
            seconds = time.perf_counter() - began
            return [replace(each, seconds=seconds, backend=name) for each in trainings]
    raise Refusal(cause)


def _follow(
    stepper: Stepper, methods: Sequence[Method[Any]], progress: Progress | None
) -> list[_Log]:
    logs, longest = [_Log() for _ in methods], max(method.longest for method in methods)
    states, now = stepper.start, 0
    for stop in checkpoints.schedule(longest, stepper.stops_by_itself):
        before, then = states, now
        # Late checkpoints are far apart, and a progress bar should not wait for them.
        while now < stop:
            now = min(stop, now + max(longest // 200, 20)) if progress else stop
            states = stepper.advance(states, now)
            if progress and not stepper.stops_by_itself:
                progress(now / longest)
        for index, (log, report) in enumerate(zip(logs, stepper.reports(states), strict=True)):
            if log.share_done == 1:
                continue
            if report.finite:
                last = log.views.get(then)
                rests = last is not None and methods[index].is_at_rest(
                    last.units, report.view.units
                )
                log.last_finite, log.views[int(report.time)] = states, report.view
                log.share_done = float(rests or report.share_done or 0)
            else:
                _record_divergence(stepper, index, log, before, then, stop)
        if progress and stepper.stops_by_itself:
            progress(min(log.share_done for log in logs))
        if all(log.share_done == 1 for log in logs):
            break
    return logs


def _record_divergence(
    stepper: Stepper, index: int, log: _Log, states: Any, good: int, bad: int
) -> None:
    """Steps are pure, so bisection from the last good checkpoint finds the first bad step."""
    while bad - good > 1:
        middle = (good + bad) // 2
        trial = stepper.advance(states, middle)
        if stepper.reports(trial)[index].finite:
            states, good = trial, middle
        else:
            bad = middle
    log.last_finite, log.views[good] = states, stepper.reports(states)[index].view
    log.diverged_at, log.share_done = bad, 1


def _training(stepper: Stepper, index: int, log: _Log) -> Training:
    summary = stepper.summary(log.last_finite, index)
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
        hardware=stepper.hardware,
    )
