"""Runs plans through wgpu-py, for tests and benchmarks. Its twin is web/live/engine/."""

from collections import deque
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import wgpu
from numpy.typing import NDArray
from wgpu.backends.wgpu_native._ffi import ffi, lib

from wgsl.plans.formulas import evaluate
from wgsl.plans.kernels import SOURCES, specialise
from wgsl.plans.matrices import PADDING

_STORAGE = "STORAGE|COPY_SRC|COPY_DST"
_DISPATCHES_AT_ONCE = 512
_BATCHES_QUEUED = 4


class Data(NamedTuple):
    buffers: dict[str, Any]
    sizes: dict[str, int]


class Snapshot(NamedTuple):
    step: int
    found: int
    diverged: bool
    iterations: NDArray[np.uint32]
    converged: NDArray[np.uint32]
    units: NDArray[np.float32]
    filters: NDArray[np.float32]


@cache
def open_device() -> Any:
    """A device on the fastest adapter, with all that adapter's limits."""
    adapter = wgpu.gpu.request_adapter_sync(power_preference="high-performance")
    features = list({"timestamp-query"} & adapter.features)
    return adapter.request_device_sync(required_features=features, required_limits=adapter.limits)


def samples(rows: NDArray[Any]) -> Data:
    return Data({"samples": _upload(_pad(rows))}, {"N": len(rows), "M": rows.shape[1]})


def images(grid: Any) -> Data:
    """The images of a PatchGrid."""
    buffers = {"pixels": _upload(grid.pixels), "grid": _upload(grid_table(grid))}
    return Data(buffers, {"N": len(grid.ends), "M": len(grid.down), "SIDE": grid.down[-1] + 1})


def grid_table(grid: Any) -> NDArray[np.uint32]:
    return np.stack([grid.ends, grid.corners, grid.widths, grid.columns], 1).astype(np.uint32)


def start(
    plan: dict[str, Any],
    objective: str,
    data: Data,
    starts: NDArray[np.float32],
    settings: Mapping[str, Any],
    **forced: float,
) -> "Run":
    """A run in the fastest shape that fits. `forced` replaces facts about the adapter, or sizes."""
    device = open_device()
    given = {
        "SOFTWARE": int(device.adapter_info["adapter_type"] == "CPU"),
        "MAX_THREADS": device.limits["max-compute-workgroup-size-x"],
        "MAX_SHARED_BYTES": device.limits["max-compute-workgroup-storage-size"],
        "K": len(starts),
        **data.sizes,
        **{name: settings[name] for name in plan["settings"]},
    }
    inputs = data.buffers | {"starts": _upload(_pad(starts))}
    shapes = [shape | forced for shape in plan["shapes"]]
    candidates = [
        sizes
        for index, shape in enumerate(shapes)
        if shape not in shapes[:index]
        and evaluate(plan["fits"], sizes := _derive(plan, given | shape))
    ]
    if len(candidates) > 1:
        trials = [Run(plan, objective, inputs, sizes) for sizes in candidates]
        candidates = [min(trials, key=Run.trial).sizes]
    return Run(plan, objective, inputs, candidates[0])


class Run:
    def __init__(
        self, plan: dict[str, Any], objective: str, inputs: dict[str, Any], sizes: dict[str, float]
    ) -> None:
        self.plan, self.sizes, self._device = plan, sizes, open_device()
        self._sources = SOURCES | {"objective": objective}
        self._buffers = inputs | {
            name: self._device.create_buffer(size=4 * self._count(words), usage=_STORAGE)
            for name, words in plan["buffers"].items()
        }
        self._step, self._report = self._compile(plan["step"]), self._compile(plan["report"])
        self._device.queue.submit([self._encode(self._compile(plan["setup"])).finish()])

    def advance(self, steps: int) -> None:
        self._device.queue.submit([self._encode(self._step * steps).finish()])

    def snapshot(self) -> Snapshot:
        self._device.queue.submit([self._encode(self._report).finish()])
        read = [
            self._device.queue.read_buffer(self._buffers[name]) for name in self.plan["readout"]
        ]
        progress, count, dims = np.array(read[0].cast("I")), self._count("K"), self._count("M")
        units, filters = (
            np.frombuffer(words, np.float32).reshape(-1, dims + -dims % PADDING)[:count, :dims]
            for words in (read[1], read[-1])
        )
        step, found, diverged = progress[:3].tolist()
        return Snapshot(step, found, diverged != 0, progress[4::2], progress[5::2], units, filters)

    def finish(self) -> Snapshot:
        """Takes every step. Recording a batch, submitting one and running one all overlap."""
        left, batch = self._count(self.plan["longest"]), -(-_DISPATCHES_AT_ONCE // len(self._step))
        queued: deque[Future[tuple[Any, Any]]] = deque()
        with ThreadPoolExecutor(1) as submitter:
            while left > 0:
                encoder = self._encode(self._step * min(batch, left))
                queued.append(submitter.submit(self._submit_and_read_progress, encoder))
                left -= batch
                if len(queued) == _BATCHES_QUEUED:
                    staging, mapping = queued.popleft().result()
                    mapping.sync_wait()
                    _, found, diverged = staging.read_mapped().cast("I")
                    if diverged or found == self.sizes["K"]:
                        break
        for submitted in queued:
            submitted.result()[1].sync_wait()
        return self.snapshot()

    def seconds_for(self, steps: int) -> float:
        """Takes so many steps, and returns their time by the GPU's own clock."""
        clock = self._device.create_query_set(type="timestamp", count=2)
        times = self._device.create_buffer(size=16, usage="QUERY_RESOLVE|COPY_SRC")
        writes = {
            "query_set": clock,
            "beginning_of_pass_write_index": 0,
            "end_of_pass_write_index": 1,
        }
        encoder = self._encode(self._step * steps, writes)
        encoder.resolve_query_set(clock, 0, 2, times, 0)
        self._device.queue.submit([encoder.finish()])
        began, ended = self._device.queue.read_buffer(times).cast("Q")
        return float(ended - began) / 1e9

    def trial(self) -> float:
        """The best of a few times, because an idle GPU takes a moment to raise its clock."""
        return min(self.seconds_for(self._count(self.plan["trial_steps"])) for _ in range(3))

    def _submit_and_read_progress(self, encoder: Any) -> tuple[Any, Any]:
        staging = self._device.create_buffer(size=12, usage="MAP_READ|COPY_DST")
        encoder.copy_buffer_to_buffer(self._buffers["progress"], 0, staging, 0, 12)
        self._device.queue.submit([encoder.finish()])
        return staging, staging.map_async("READ")

    def _count(self, formula: Any) -> int:
        return int(evaluate(formula, self.sizes))

    def _compile(self, stages: list[dict[str, Any]]) -> list[tuple[Any, Any, list[int]]]:
        calls = []
        for stage in stages:
            if "kernels" in stage:
                calls.append(self._compile_dispatch(stage))
            elif times := self._count(stage["times"]):
                calls += self._compile(stage["stages"]) * times
        return calls

    def _compile_dispatch(self, stage: dict[str, Any]) -> tuple[Any, Any, list[int]]:
        source = "\n".join(self._sources[name] for name in stage["kernels"])
        code = specialise(
            source,
            lambda name: evaluate(stage["constants"][name], self.sizes),
            self._count(stage["unroll"]),
        )
        kinds = tuple((number, kind) for number, kind, _ in stage["bindings"])
        pipeline, layout = _pipeline(code, kinds)
        entries = [
            {"binding": number, "resource": {"buffer": self._buffers[name]}}
            for number, _, name in stage["bindings"]
        ]
        group = self._device.create_bind_group(layout=layout, entries=entries)
        return pipeline, group, [self._count(count) for count in stage["groups"]]

    def _encode(self, calls: list[tuple[Any, Any, list[int]]], timestamps: Any = None) -> Any:
        encoder = self._device.create_command_encoder()
        compute = encoder.begin_compute_pass(timestamp_writes=timestamps)
        # Straight to the C library, because wgpu-py's wrappers take longer than a GPU's step does.
        handle = compute._internal
        for pipeline, group, counts in calls:
            lib.wgpuComputePassEncoderSetPipeline(handle, pipeline._internal)
            lib.wgpuComputePassEncoderSetBindGroup(handle, 0, group._internal, 0, ffi.NULL)
            lib.wgpuComputePassEncoderDispatchWorkgroups(handle, *counts)
        compute.end()
        return encoder


@cache
def _pipeline(code: str, kinds: tuple[tuple[int, str], ...]) -> tuple[Any, Any]:
    device = open_device()
    entries = [
        {"binding": number, "visibility": wgpu.ShaderStage.COMPUTE, "buffer": {"type": kind}}
        for number, kind in kinds
    ]
    layout = device.create_bind_group_layout(entries=entries)
    pipeline = device.create_compute_pipeline(
        layout=device.create_pipeline_layout(bind_group_layouts=[layout]),
        compute={"module": device.create_shader_module(code=code)},
    )
    return pipeline, layout


def _derive(plan: dict[str, Any], sizes: dict[str, float]) -> dict[str, float]:
    for name, formula in plan["sizes"].items():
        sizes[name] = evaluate(formula, sizes)
    return sizes


def _pad(rows: NDArray[Any]) -> NDArray[np.float32]:
    return np.pad(np.asarray(rows, np.float32), [(0, -side % PADDING) for side in rows.shape])


def _upload(array: NDArray[Any]) -> Any:
    return open_device().create_buffer_with_data(data=array, usage=_STORAGE)
