"""Works through many rows a block at a time, on several threads."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from gaborlab.common.threads import usable_cores

T = TypeVar("T")

# Sums are rounded block by block, so another length would change the last bits of every run.
_ROWS_AT_ONCE = 4096
_BYTES_FOR_EACH_VALUE = 12
_BYTES_IN_FLIGHT = 2**27


def map_blocks(work: Callable[[slice], T], shape: tuple[int, ...]) -> Iterator[T]:
    """`work` of each block of rows, in order. The blocks do not depend on the number of cores."""
    count, width = shape
    room = _BYTES_IN_FLIGHT // (_BYTES_FOR_EACH_VALUE * _ROWS_AT_ONCE * width)
    threads = min(usable_cores(), max(room, 2))
    with ThreadPoolExecutor(threads) as pool:
        pending: deque[Future[T]] = deque()
        for start in range(0, count, _ROWS_AT_ONCE):
            pending.append(pool.submit(work, slice(start, min(start + _ROWS_AT_ONCE, count))))
            if len(pending) > threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def for_each_block(work: Callable[[slice], object], shape: tuple[int, ...]) -> None:
    for _ in map_blocks(work, shape):
        pass
