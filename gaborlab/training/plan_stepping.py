"""Takes a method's steps on WebGPU, by its plan. Its own Python measures the checkpoints."""

from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import numpy as np

from gaborlab.backends import Snapshot, Unsupported, open_backend
from gaborlab.backends.webgpu import executor
from gaborlab.backends.webgpu.device import open_device
from gaborlab.common.arrays import Array
from gaborlab.common.threads import usable_cores
from gaborlab.common.vectors import row_lengths
from gaborlab.methods.base import Method, Summary, View
from gaborlab.training.stepping import Report, Stepper
from wgsl import compile_objective

# Windows resets a GPU that spends two seconds on a submission, and a small one does 0.4 TFLOP/s.
_FLOPS_AT_ONCE = 1e11


def start_plan(method: Method[Any], data: Any, starts: Array, **forced: float) -> executor.Run:
    assert method.plan
    plan, objective = method.plan.as_data(), compile_objective(method.objective).wgsl
    return executor.start(
        plan, objective, executor.load(data), starts, method.plan_settings, **forced
    )


class PlanStepper(Stepper):
    """A state is just its time: steps are repeatable, so going back is starting again."""

    start = 0

    def __init__(self, method: Method[Any], data: Any, starts: Array, threads: int | None) -> None:
        self._method, self._data, self._threads = method, data, threads or usable_cores()
        self._run, self._time = start_plan(method, data, starts), 0
        self._steps_at_once = max(1, int(_FLOPS_AT_ONCE / method.flops(1)))
        self._snapshots: dict[int, Snapshot] = {}
        self._views: dict[int, Future[View]] = {}
        self._host = open_backend("numpy", threads=1)
        # Many short calls on many threads would keep the one that feeds the GPU waiting.
        spare = max(1, self._threads - 1)
        self._measurers = ThreadPoolExecutor(
            min(spare, 2) if method.has_many_small_products else spare
        )
        self.hardware = open_device().adapter_info["device"]
        self.stops_by_itself = method.share_done(method.start(data, starts)) is not None

    def advance(self, time: int, stop: int) -> int:
        if stop < self._time:
            self._run.restart()
            self._time = 0
        self._run.advance(stop - self._time, self._steps_at_once)
        self._time = stop
        return stop

    def reports(self, time: int) -> list[Report]:
        self.advance(self._time, time)
        seen = self._run.snapshot()
        if seen.diverged and not self.stops_by_itself and _are_only_short(seen.units):
            raise Unsupported(f"step {seen.step:,} is too violent for its orthonormalising")
        self._snapshots[seen.step] = seen
        # Every checkpoint of such a run is kept, so it may be measured while the GPU goes on.
        if not (self.stops_by_itself or seen.diverged):
            self._measure(seen.step)
        share = seen.found / len(seen.units) if self.stops_by_itself else None
        return [Report(seen.step, View(seen.units, {}), share, seen.diverged)]

    def summary(self, time: int, index: int) -> Summary:
        (report,), host = self.reports(time), open_backend("numpy", self._threads)
        return self._method.summary(host, self._data, self._state_at(report.time))

    def with_curves(self, views: Mapping[int, View]) -> list[View]:
        return [view.result() for view in list(map(self._measure, views))]

    def _measure(self, time: int) -> Future[View]:
        def measure() -> View:
            with np.errstate(all="ignore"):
                return self._method.view(self._host, self._data, self._state_at(time))

        if time not in self._views:
            self._views[time] = self._measurers.submit(measure)
        return self._views[time]

    def close(self) -> None:
        self._measurers.shutdown(cancel_futures=True)

    def _state_at(self, time: int) -> Any:
        return self._method.resume(self._data, self._snapshots[time])


def _are_only_short(units: Array) -> bool:
    """Then nothing overflowed: a plan's fixed number of Newton–Schulz steps was too few."""
    lengths = row_lengths(units)
    return bool(((lengths > 0) & (lengths < 1.01)).all())
