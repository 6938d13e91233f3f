"""Takes a method's steps on WebGPU, by its plan. Its own Python describes the checkpoints."""

from collections.abc import Callable
from time import perf_counter
from typing import Any

import numpy as np

from gaborlab.backends import Snapshot, Unsupported, open_backend
from gaborlab.backends.numpy_backend import NumpyBackend
from gaborlab.backends.webgpu import executor
from gaborlab.backends.webgpu.device import open_device
from gaborlab.common.arrays import Array
from gaborlab.common.vectors import row_lengths
from gaborlab.methods.base import Method, Summary
from gaborlab.training import checkpoints
from gaborlab.training.stepping import Report, Stepper
from wgsl import compile_objective

# Windows resets a GPU that spends two seconds on a submission, and a small one does 0.4 TFLOP/s.
_FLOPS_AT_ONCE = 1e11
_SECONDS_AHEAD = 0.1
_MOST_AHEAD = 16


def start_plan(method: Method[Any], data: Any, starts: Array, **forced: float) -> executor.Run:
    assert method.plan
    plan, objective = method.plan.as_data(), compile_objective(method.objective).wgsl
    return executor.start(
        plan, objective, executor.load(data), starts, method.plan_settings, **forced
    )


class _Gauged(NumpyBackend):
    reading: Array | None

    def gauge(self, measure: Callable[[], Array]) -> Array:
        return measure() if self.reading is None else self.reading


class PlanStepper(Stepper):
    """A state is just its time: steps are repeatable, so going back is starting again."""

    start = 0

    def __init__(self, method: Method[Any], data: Any, starts: Array, threads: int | None) -> None:
        self._method, self._data, self._threads = method, data, threads
        self._run, self._time = start_plan(method, data, starts), 0
        self._steps_at_once = max(1, int(_FLOPS_AT_ONCE / method.flops(1)))
        self._snapshots: dict[int, Snapshot] = {}
        self._host = _Gauged(threads=1)
        self.hardware = open_device().adapter_info["device"]
        self.stops_by_itself = method.share_done(method.start(data, starts)) is not None
        self._stops = checkpoints.schedule(method.longest, self.stops_by_itself)
        self._began = perf_counter()

    def advance(self, time: int, stop: int) -> int:
        if stop > self._time:
            self._run.advance(stop - self._time, self._steps_at_once)
            self._time = stop
        return stop

    def reports(self, time: int) -> list[Report]:
        seen = self._snapshot(time)
        if seen.diverged and not self.stops_by_itself and _are_only_short(seen.units):
            raise Unsupported(f"step {seen.step:,} is too violent for its orthonormalising")
        self._host.reading = seen.gauged
        view = self._method.view(self._host, self._data, self._method.resume(self._data, seen))
        share = seen.found / len(seen.units) if self.stops_by_itself else None
        return [Report(seen.step, view, share, seen.diverged)]

    def summary(self, time: int, index: int) -> Summary:
        state = self._method.resume(self._data, self._snapshot(time))
        return self._method.summary(open_backend("numpy", self._threads), self._data, state)

    def _snapshot(self, time: int) -> Snapshot:
        """The checkpoints that follow soon come back with it."""
        if time not in self._snapshots:
            if time < self._time:
                self._run.restart()
                self._time = 0
            soon = time * (1 + _SECONDS_AHEAD / (perf_counter() - self._began))
            times = [time, *(stop for stop in self._stops if time < stop <= soon)][:_MOST_AHEAD]
            gaps = np.diff(times, prepend=self._time).tolist()
            seen = self._run.snapshots(gaps, self._steps_at_once)
            self._snapshots.update(zip(times, seen, strict=True))
            self._time = times[-1]
        return self._snapshots[time]


def _are_only_short(units: Array) -> bool:
    """Then nothing overflowed: a plan's fixed number of Newton–Schulz steps was too few."""
    lengths = row_lengths(units)
    return bool(((lengths > 0) & (lengths < 1.01)).all())
