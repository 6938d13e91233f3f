"""How many threads there are, and who may use them."""

import os
from contextlib import AbstractContextManager
from functools import cache

from threadpoolctl import ThreadpoolController


def usable_cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def threads_for_short_calls() -> int:
    """Threads that each make many short NumPy calls queue for the interpreter, past a few."""
    return min(usable_cores(), 4)


def single_threaded_products() -> AbstractContextManager[object]:
    """BLAS rounds differently on more threads, and a run would amplify the difference."""
    limit: AbstractContextManager[object] = _controller().limit(limits=1)
    return limit


@cache
def limit_this_process(threads: int) -> None:
    """Once and for good: a worker's tasks would race if each set the limit and then restored it."""
    _controller().limit(limits=threads)


@cache
def _controller() -> ThreadpoolController:
    return ThreadpoolController()
