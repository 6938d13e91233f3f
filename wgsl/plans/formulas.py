"""Arithmetic on sizes that are not known until a run starts.

As data, a formula is a number, the name of a size, or a list of an operator and two formulas.
"""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "<=": lambda a, b: int(a <= b),
    "min": min,
    "max": max,
}


@dataclass(frozen=True)
class Formula:
    data: Any

    def __add__(self, other: "Size") -> "Formula":
        return _apply("+", self, other)

    def __sub__(self, other: "Size") -> "Formula":
        return _apply("-", self, other)

    def __mul__(self, other: "Size") -> "Formula":
        return _apply("*", self, other)

    def __truediv__(self, other: "Size") -> "Formula":
        return _apply("/", self, other)

    def __floordiv__(self, other: "Size") -> "Formula":
        return _apply("//", self, other)

    def __rsub__(self, other: float) -> "Formula":
        return _apply("-", other, self)

    def __rtruediv__(self, other: float) -> "Formula":
        return _apply("/", other, self)

    def __rfloordiv__(self, other: float) -> "Formula":
        return _apply("//", other, self)

    __radd__ = __add__
    __rmul__ = __mul__


Size = Formula | float

N = Formula("N")
"""Samples."""
M = Formula("M")
"""Values in each sample."""
K = Formula("K")
"""Units."""
SOFTWARE = Formula("SOFTWARE")
"""1 on an adapter that runs on the CPU."""


def as_data(size: Size) -> Any:
    return size.data if isinstance(size, Formula) else size + 0


def ceiling(size: Size, divisor: Size) -> Formula:
    return _apply("//", size + (divisor - 1), divisor)


def smaller(first: Size, second: Size) -> Formula:
    return _apply("min", first, second)


def clamp(size: Size, low: Size, high: Size) -> Formula:
    return _apply("max", low, smaller(size, high))


def at_most(size: Size, limit: Size) -> Formula:
    """1 or 0, so that conditions multiply."""
    return _apply("<=", size, limit)


def fits_workgroup(threads: Size, shared_bytes: Size) -> Formula:
    has_threads = at_most(threads, Formula("MAX_THREADS"))
    return has_threads * at_most(shared_bytes, Formula("MAX_SHARED_BYTES"))


def choose(condition: Formula, if_true: Size, if_false: Size) -> Formula:
    return if_false + condition * (if_true - if_false)


def evaluate(data: Any, sizes: Mapping[str, float]) -> Any:
    if isinstance(data, list):
        name, first, second = data
        return _OPERATORS[name](evaluate(first, sizes), evaluate(second, sizes))
    return sizes[data] if isinstance(data, str) else data


def _apply(name: str, first: Size, second: Size) -> Formula:
    return Formula([name, as_data(first), as_data(second)])
