"""Runs methods on the CPU, in cache-sized blocks of patches shared among threads."""

import platform
import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from runs.arrays import Array
from runs.backends.base import Backend, Program, S, Sums
from runs.threads import single_threaded_products, usable_cores
from wgsl import compile_objective

# A block is read twice, so it should still be in cache the second time; but each block costs a
# dozen calls that hold the interpreter's lock.
_BLOCK_BYTES = 3 * 2**19


class NumpyBackend(Backend):
    name = "numpy"
    xp = np

    def __init__(self, threads: int | None = None) -> None:
        self._threads = threads or usable_cores()
        self._pool = ThreadPoolExecutor(self._threads, initializer=lambda: np.seterr(all="ignore"))

    def patch_mean(self, sums: Sums, *arrays: Array, slow: bool = False) -> tuple[Array, ...]:
        count = len(arrays[0])
        blocks = max(-(-sum(array.nbytes for array in arrays) // _BLOCK_BYTES), 2 if slow else 1)
        edges = [count * block // blocks for block in range(blocks + 1)]

        def block_sums(rows: tuple[int, int]) -> tuple[Array, ...]:
            return sums(*(array[slice(*rows)] for array in arrays))

        # Blocks and their order do not depend on the number of threads, so neither do results.
        apply = self._pool.map if blocks > 1 and self._threads > 1 else map
        results = iter(apply(block_sums, pairwise(edges)))
        totals = next(results)
        for result in results:
            totals = tuple(map(np.add, totals, result))
        return tuple(total / count for total in totals)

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

    def hardware(self) -> str:
        return f"{_processor()}, {self._threads} thread{'s' * (self._threads > 1)}"

    @contextmanager
    def session(self) -> Iterator[None]:
        # Overflow is the driver's to find and report.
        with single_threaded_products(), np.errstate(all="ignore"):
            yield

    def load(self, data: Any, compact: bool) -> Any:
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


@cache
def _evaluator(expression: str, orders: tuple[int, ...]) -> Callable[[Array], tuple[Array, ...]]:
    return compile_objective(expression).evaluator(np, *orders)


@cache
def _processor() -> str:
    details = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.+)", details.read_text()) if details.exists() else None
    return model[1] if model else platform.processor() or platform.machine()
