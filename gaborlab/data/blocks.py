"""Works through many rows a block at a time, on several threads and in bounded memory."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import numpy as np
from numpy.typing import DTypeLike

from gaborlab.common.arrays import Array, Floats
from gaborlab.common.threads import usable_cores

T = TypeVar("T")

# Sums are rounded block by block, so another length would change the last bits of every run.
_ROWS_IN_A_BLOCK = 4096
_VALUES_IN_ALL_BLOCKS = 12 * 2**20
# The allocator keeps each thread's temporaries for it, so they are small, and stay in cache too.
_VALUES_READ_AT_ONCE = 2**18


def map_blocks(
    work: Callable[[slice, Floats], T], samples: Array, dtype: DTypeLike = np.float64
) -> Iterator[T]:
    """`work(rows, block)` for each block of rows, in order, whatever the number of cores.

    A block is a copy that `work` may overwrite. It lasts until the next result is asked for.
    """
    count, width = samples.shape
    length, piece = min(count, _ROWS_IN_A_BLOCK), max(_VALUES_READ_AT_ONCE // width, 1)
    threads = min(usable_cores(), max(_VALUES_IN_ALL_BLOCKS // max(length * width, 1) - 1, 2))
    buffers = np.empty((threads + 1, length, width), dtype)

    def read_and_work(rows: slice, buffer: Floats) -> T:
        block = buffer[: rows.stop - rows.start]
        for at in range(0, len(block), piece):
            block[at : at + piece] = samples[
                rows.start + at : min(rows.start + at + piece, rows.stop)
            ]
        return work(rows, block)

    with ThreadPoolExecutor(threads) as pool:
        pending: deque[Future[T]] = deque()
        for index, start in enumerate(range(0, count, _ROWS_IN_A_BLOCK)):
            rows = slice(start, min(start + length, count))
            pending.append(pool.submit(read_and_work, rows, buffers[index % len(buffers)]))
            if len(pending) > threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def for_each_block(work: Callable[[slice, Floats], object], samples: Array) -> None:
    for _ in map_blocks(work, samples, samples.dtype):
        pass
