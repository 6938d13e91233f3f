"""What the benchmarks share: the command, a clock, and the rows of a Markdown table."""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

GABORLAB = Path(sys.executable).with_name("gaborlab")


def timed(work: Callable[[], T], repeats: int = 1) -> tuple[float, T]:
    """The shortest time of so many calls, and the last one's result."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - began)
    return min(times), result


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*cells: str) -> None:
    print()
    row(*cells)
    print("|---" * len(cells) + "|")
