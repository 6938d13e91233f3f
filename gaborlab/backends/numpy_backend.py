"""Runs methods on the CPU, in cache-sized blocks of patches shared among threads."""

import platform
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, reduce
from itertools import chain, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from gaborlab.backends.base import Backend, Program, S, Sums
from gaborlab.common.arrays import Array
from gaborlab.common.threads import single_threaded_products, usable_cores
from wgsl import compile_objective

# A block is read twice, so it should still be in cache the second time. But each block costs a
# dozen calls that hold the interpreter's lock, which tells when there is little else to compute.
_BLOCK_BYTES, _LIGHT_BLOCK_BYTES = 2**21, 7 * 2**20
_MOST_GROUPS = 16
_DIRECTIONS_DROPPED_AT_ONCE = 8
_LARGE_ARRAY_BYTES = 30_000_000


class _Narrowed(NamedTuple):
    z: Array
    dropped: Array
    axes: Array
    """Columns that span what is left."""
    narrow: Array
    """z along those axes."""


class NumpyBackend(Backend):
    name = "numpy"
    xp = np

    def __init__(self, threads: int | None = None) -> None:
        # Until glibc has seen a large array freed, it hands each block's temporaries back to the
        # system, and fetching them again doubles the time of a step.
        np.empty(_LARGE_ARRAY_BYTES, np.uint8)
        self._narrowed: _Narrowed | None = None
        self._block_bytes = _BLOCK_BYTES
        self._threads = threads or usable_cores()
        self._pool = ThreadPoolExecutor(self._threads, initializer=lambda: np.seterr(all="ignore"))

    def patch_mean(self, sums: Sums, *arrays: Array, slow: bool = False) -> tuple[Array, ...]:
        count, size = len(arrays[0]), sum(array.nbytes for array in arrays)
        blocks = max(-(-size // self._block_bytes), 2 if slow else 1)
        if blocks == 1:
            return tuple(total / count for total in sums(*arrays))
        # Blocks are added up in groups that do not depend on the threads, so neither do results.
        groups = min(_MOST_GROUPS, blocks + blocks % 2)
        each = -(-blocks // groups)
        edges = [count * block // (groups * each) for block in range(groups * each + 1)]

        def group_sums(group: int) -> tuple[Array, ...]:
            rows = pairwise(edges[group * each : (group + 1) * each + 1])
            return _add(sums(*(array[start:stop] for array in arrays)) for start, stop in rows)

        def share_sums(thread: int) -> list[tuple[Array, ...]]:
            start, stop = (groups * edge // threads for edge in (thread, thread + 1))
            return [group_sums(group) for group in range(start, stop)]

        threads = min(self._threads, groups)
        others = self._pool.map(share_sums, range(1, threads))
        return tuple(
            total / count for total in _add(chain(share_sums(0), chain.from_iterable(others)))
        )

    def evaluate(self, expression: str, u: Array, *orders: int) -> tuple[Array, ...]:
        return _evaluator(expression, orders)(u)

    def repeat(self, times: int, body: Callable[[Array, S], S], state: S) -> S:
        for index in range(times):
            state = body(index, state)
        return state

    def repeat_while(self, unfinished: Callable[[S], Array], body: Callable[[S], S], state: S) -> S:
        while unfinished(state):
            state = body(state)
        return state

    def when(self, condition: Array, change: Callable[[S], S], state: S) -> S:
        return change(state) if condition else state

    def replace(self, array: Array, index: Array, value: Array) -> Array:
        changed = array.copy()
        changed[index] = value
        return changed

    def outside(
        self, found: Array, vector_of: Callable[[Array, Array], Array], z: Array, w: Array
    ) -> Array:
        count = np.count_nonzero(found.any(axis=1))
        dropped = found[: count - count % _DIRECTIONS_DROPPED_AT_ONCE]
        if not len(dropped):
            return vector_of(z, w)
        last = self._narrowed
        if not (last and last.z is z and np.array_equal(last.dropped, dropped)):
            axes = np.linalg.qr(dropped.T, mode="complete").Q[:, len(dropped) :]
            # By columns, because BLAS is slow on short rows.
            last = self._narrowed = _Narrowed(z, dropped, axes, (axes.T @ z.T).T)
        return last.axes @ vector_of(last.narrow, w @ last.axes)

    def hardware(self) -> str:
        return f"{_processor()}, {self._threads} thread{'s' * (self._threads > 1)}"

    @contextmanager
    def session(self) -> Iterator[None]:
        # Overflow is the driver's to find and report.
        with single_threaded_products(), np.errstate(all="ignore"):
            yield

    def load(self, data: Any, methods: Sequence[Any]) -> Any:
        light = methods[0].reads_more_than_it_computes
        self._block_bytes = _LIGHT_BLOCK_BYTES if light else _BLOCK_BYTES
        return data

    def stack(self, states: Sequence[Any]) -> Any:
        return states

    def unstack(self, stacked: Any, count: int) -> list[Any]:
        return list(stacked)

    def compile(self, program: Program, methods: Sequence[Any]) -> Program:
        def run_each(data: Any, states: Any, *numbers: int) -> list[Any]:
            runs = zip(methods, states, strict=True)
            return [program(method, data, state, *numbers) for method, state in runs]

        return run_each


def _add(parts: Iterable[tuple[Array, ...]]) -> tuple[Array, ...]:
    return reduce(lambda total, part: tuple(map(np.add, total, part)), parts)


@cache
def _evaluator(expression: str, orders: tuple[int, ...]) -> Callable[[Array], tuple[Array, ...]]:
    return compile_objective(expression).evaluator(np, *orders)


@cache
def _processor() -> str:
    details = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.+)", details.read_text()) if details.exists() else None
    return model[1] if model else platform.processor() or platform.machine()
