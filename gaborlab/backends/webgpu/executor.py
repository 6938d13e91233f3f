"""Runs a plan. Its twin in the browser is web/live/engine/."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np
from wgpu.backends.wgpu_native._ffi import ffi, lib

from gaborlab.backends.base import Snapshot, Unsupported
from gaborlab.backends.webgpu.device import (
    allocate,
    is_software,
    open_device,
    pipeline,
    upload,
    using_gpu,
)
from gaborlab.common.arrays import Array
from gaborlab.data.patches import PatchGrid
from wgsl.plans.formulas import evaluate
from wgsl.plans.kernels import SOURCES, specialise
from wgsl.plans.matrices import PADDING

_DISPATCHES_AT_ONCE = 512
_TRIALS = 3


class Data(NamedTuple):
    buffers: dict[str, Any]
    sizes: dict[str, int]


def load(data: Array | PatchGrid) -> Data:
    """Rows of samples, or the images to cut them from, on the GPU."""
    if not isinstance(data, PatchGrid):
        return Data({"samples": upload(_pad(data))}, {"N": len(data), "M": data.shape[1]})
    buffers = {"pixels": upload(data.pixels), "grid": upload(grid_table(data))}
    side = len(data.down) // (data.down[-1] + 1) // data.channels
    return Data(buffers, {"N": len(data.ends), "M": len(data.down), "SIDE": side})


def grid_table(grid: PatchGrid) -> Array:
    return np.stack([grid.ends, grid.corners, grid.widths, grid.columns], 1).astype(np.uint32)


def start(
    plan: dict[str, Any],
    objective: str,
    data: Data,
    starts: Array,
    settings: Mapping[str, float],
    **forced: float,
) -> "Run":
    """A run in the fastest shape that fits. `forced` replaces facts about the adapter, or sizes."""
    device = open_device()
    given = {
        "SOFTWARE": int(is_software(device.adapter)),
        "MAX_THREADS": device.limits["max-compute-workgroup-size-x"],
        "MAX_SHARED_BYTES": device.limits["max-compute-workgroup-storage-size"],
        "K": len(starts),
        **data.sizes,
        **settings,
    }
    inputs = data.buffers | {"starts": upload(_pad(starts))}
    shapes = [shape | forced for shape in plan["shapes"]]
    candidates = [
        sizes
        for index, shape in enumerate(shapes)
        if shape not in shapes[:index]
        and evaluate(plan["fits"], sizes := _derive(plan, given | shape))
    ]
    if not candidates:
        raise Unsupported("it needs larger workgroups than this GPU has. Lower units or dims")
    if "timestamp-query" not in device.features:
        del candidates[1:]
    best, *others = _working_runs(plan, objective, inputs, candidates)
    if others:
        best = _fastest(_agreeing(best, others, starts[0]))
        best.restart()
    return best


def _working_runs(
    plan: dict[str, Any], objective: str, inputs: dict[str, Any], candidates: list[dict[str, float]]
) -> list["Run"]:
    """A driver may fail on a valid shape, which matters only if it fails on all."""
    runs, failures = [], []
    for sizes in candidates:
        try:
            with using_gpu():
                runs.append(Run(plan, objective, inputs, sizes))
        except Unsupported as failure:
            failures.append(failure)
    if not runs:
        raise failures[0]
    return runs


def _agreeing(modest: "Run", others: list["Run"], first_unit: Array) -> list["Run"]:
    """Some drivers silently skip a dispatch that has many threads, and it would win every trial."""

    def first_move(run: Run) -> Array:
        run.advance(1)
        return run.snapshot().units[0] - first_unit

    expected = first_move(modest)
    slack = 0.01 * np.abs(expected).max()
    return [modest, *(run for run in others if np.abs(first_move(run) - expected).max() <= slack)]


def _fastest(runs: list["Run"]) -> "Run":
    """They take turns, because an idle GPU needs a while to raise its clock."""
    times = [(run.trial(), index) for _ in range(_TRIALS) for index, run in enumerate(runs)]
    return runs[min(times)[1]]


class Run:
    def __init__(
        self, plan: dict[str, Any], objective: str, inputs: dict[str, Any], sizes: dict[str, float]
    ) -> None:
        self.plan, self.sizes, self._device = plan, sizes, open_device()
        self._sources = SOURCES | {"objective": objective}
        self._buffers = inputs | {
            name: allocate(4 * self._count(words)) for name, words in plan["buffers"].items()
        }
        self._setup, self._step = self._compile(plan["setup"]), self._compile(plan["step"])
        self._look = self._compile(plan["report"] + plan["gauge"])
        self.restart()

    def restart(self) -> None:
        encoder = self._device.create_command_encoder()
        for name in self.plan["buffers"]:
            encoder.clear_buffer(self._buffers[name])
        self._submit(encoder)
        self._submit(self._encode(self._setup))

    def advance(self, steps: int, most_at_once: int = _DISPATCHES_AT_ONCE) -> None:
        self._submit_all(self._batches(steps, most_at_once))

    def snapshots(
        self, gaps: Sequence[int], most_at_once: int = _DISPATCHES_AT_ONCE
    ) -> list[Snapshot]:
        """One after each of these numbers of further steps, for a single wait."""
        buffers = [self._buffers[name] for name in (*self.plan["readout"], "gauged")]
        edges = [0, *accumulate(buffer.size for buffer in buffers * len(gaps))]
        staging = self._device.create_buffer(size=edges[-1], usage="MAP_READ|COPY_DST")

        def encoders() -> Iterator[Any]:
            for index, gap in enumerate(gaps):
                yield from self._batches(gap, most_at_once)
                encoder = self._encode(self._look)
                for buffer, edge in zip(buffers, edges[index * len(buffers) :], strict=False):
                    encoder.copy_buffer_to_buffer(buffer, 0, staging, edge, buffer.size)
                yield encoder

        self._submit_all(encoders())
        staging.map_sync("READ")
        content = staging.read_mapped()
        read = [content[start:stop] for start, stop in pairwise(edges)]
        return [
            self._decode(*read[at : at + len(buffers)]) for at in range(0, len(read), len(buffers))
        ]

    def snapshot(self) -> Snapshot:
        return self.snapshots([0])[0]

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
        self._submit(encoder)
        began, ended = self._device.queue.read_buffer(times).cast("Q")
        return float(ended - began) / 1e9

    def trial(self) -> float:
        seconds = self.seconds_for(self._count(self.plan["trial_steps"]))
        # Some clocks run backwards.
        return seconds if seconds > 0 else math.inf

    def _decode(self, *read: memoryview) -> Snapshot:
        progress, count, dims = np.array(read[0].cast("i")), self._count("K"), self._count("M")
        *matrices, gauged = (np.frombuffer(words, np.float32) for words in read[1:])
        units, filters = (
            matrices[at].reshape(-1, dims + -dims % PADDING)[:count, :dims] for at in (0, -1)
        )
        step, found, flagged = progress[:3].tolist()
        # What a shader makes of an overflow is up to its driver, so the host looks too.
        diverged = bool(flagged) or not np.isfinite(units).all()
        reading = gauged.sum() if self.plan["gauge"] else None
        tallies = progress[4::2], progress[5::2] > 0
        return Snapshot(step, found, diverged, *tallies, units, filters, reading)

    def _batches(self, steps: int, most_at_once: int) -> Iterator[Any]:
        batch = min(most_at_once, -(-_DISPATCHES_AT_ONCE // len(self._step)))
        for done in range(0, steps, batch):
            yield self._encode(self._step * min(batch, steps - done))

    def _submit_all(self, encoders: Iterable[Any]) -> None:
        """Recording one, submitting another and running a third all overlap."""
        with ThreadPoolExecutor(1) as submitter:
            list(submitter.map(self._submit, encoders))

    def _submit(self, encoder: Any) -> None:
        self._device.queue.submit([encoder.finish()])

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
        compiled, layout = pipeline(code, kinds)
        entries = [
            {"binding": number, "resource": {"buffer": self._buffers[name]}}
            for number, _, name in stage["bindings"]
        ]
        group = self._device.create_bind_group(layout=layout, entries=entries)
        counts = [self._count(count) for count in stage["groups"]]
        if max(counts) > self._device.limits["max-compute-workgroups-per-dimension"]:
            raise Unsupported("it needs more workgroups than this GPU has. Lower patches or batch")
        return compiled, group, counts

    def _encode(self, calls: list[tuple[Any, Any, list[int]]], timestamps: Any = None) -> Any:
        encoder = self._device.create_command_encoder()
        compute = encoder.begin_compute_pass(timestamp_writes=timestamps)
        # Straight to the C library, because wgpu-py's wrappers take longer than a GPU's step does.
        handle = compute._internal
        for compiled, group, counts in calls:
            lib.wgpuComputePassEncoderSetPipeline(handle, compiled._internal)
            lib.wgpuComputePassEncoderSetBindGroup(handle, 0, group._internal, 0, ffi.NULL)
            lib.wgpuComputePassEncoderDispatchWorkgroups(handle, *counts)
        compute.end()
        return encoder


def _derive(plan: dict[str, Any], sizes: dict[str, float]) -> dict[str, float]:
    for name, formula in plan["sizes"].items():
        sizes[name] = evaluate(formula, sizes)
    return sizes


def _pad(rows: Array) -> Array:
    rows, padding = np.asarray(rows, np.float32), [(0, -side % PADDING) for side in rows.shape]
    return np.pad(rows, padding) if np.any(padding) else rows
