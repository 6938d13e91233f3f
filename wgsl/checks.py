"""Where an expression is undefined, singular or too large, and whether it can be climbed at all."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from wgsl.algebra import call
from wgsl.evaluation import run, sample
from wgsl.functions import Need
from wgsl.operations import FLOAT32_MAX
from wgsl.program import Program, lower
from wgsl.search import FAR, NEAR, changes, dips
from wgsl.stable import logarithm, stable
from wgsl.tree import Node, factors_of, split_exponent

_ROUNDING = 1e-12


class Violation(NamedTuple):
    where: str
    """Such as “for u < 0”; empty for a constant."""
    is_negative: bool


def violation(operand: Node, need: Need) -> Violation | None:
    """A whole range of u in which the operand is not what it must be. Single points are allowed."""
    if operand.is_constant:
        is_negative = operand.value < 0 and need != "nonzero"
        is_zero = operand.value == 0 and need != "nonnegative"
        return Violation("", is_negative) if is_negative or is_zero else None
    x = stable(operand)
    if need != "nonzero" and x.low < 0 and not logarithm(x):
        if any(map(_is_negative, sample(x, FAR))):
            return Violation(_range(x, _is_negative, FAR, "≤" if need == "positive" else "<"), True)
        for place, value in dips(x):
            if _is_negative(value):
                return Violation(f"around u = {rounded(place)}", True)
    if need != "nonnegative":
        for factor in _may_vanish(x):
            # Only what is piecewise is truly 0 over a range. Further out, the rest may underflow.
            grid = FAR if factor.is_piecewise else NEAR
            if any(a == b == 0 for a, b in pairwise(sample(factor, grid))):
                where = _range(factor, lambda value: value == 0, grid, "≤")
                cause = "" if factor.is_piecewise else ", where rounding makes its argument 0"
                return Violation(where + cause, False)
    return None


def zeros(operand: Node) -> list[float]:
    factors = _may_vanish(stable(operand))
    return [u for factor in factors for u, size in dips(call("abs", factor)) if size < 1e-7]


def pole(g: Node, candidates: list[float]) -> float | None:
    """The candidate nearest to 0 at which G grows without bound, as 1/u does but sin(u)/u not."""
    places = sorted(set(candidates), key=lambda place: (abs(place), -place))
    gaps = [side * gap for side in (-1, 1) for gap in (1e-2, 1e-4, 1e-6)]
    probes = [place + gap for place in places for gap in gaps]
    values = sample(g, probes)
    for k in range(0, len(values), 3):
        far, near, nearest = values[k : k + 3]
        if abs(nearest - near) > 0.9 * abs(near - far) > 1e-3:
            return places[k // len(gaps)]
    return None


def overflow(*roots: Node) -> float | None:
    """The u nearest to 0 at which float32 cannot hold some value on the way to the roots."""
    steps = lower(*roots).steps
    columns = run(Program(steps, tuple(range(1, len(steps) + 1))), NEAR)
    places = [
        u
        for column in columns
        if not sum(map(abs, column)) < FLOAT32_MAX
        for u, value in zip(NEAR, column, strict=True)
        if not abs(value) < FLOAT32_MAX
    ]
    return min(places, key=lambda u: (abs(u), -u), default=None)


def is_zero(x: Node) -> bool:
    return all(abs(value) < 1e-30 for value in sample(x, NEAR))


def is_quadratic(g: Node) -> bool:
    """If so, E[G] is the same in every direction of data with mean 0 and identity covariance."""
    points = [k / 3 + 0.01 for k in range(-90, 91)]
    differences = values = sample(g, points)
    for _ in range(3):
        differences = [b - a for a, b in pairwise(differences)]
    return all(
        abs(difference) <= _ROUNDING * sum(map(abs, values[k : k + 4])) < math.inf
        for k, difference in enumerate(differences)
    )


def _may_vanish(x: Node) -> list[Node]:
    bases = [split_exponent(factor)[0] for factor in factors_of(x)]
    return [base for base in bases if base.high >= 0 and not logarithm(base)]


def _is_negative(value: float) -> bool:
    return value < -_ROUNDING


def _range(x: Node, is_bad: Callable[[float], bool], grid: Sequence[float], below: str) -> str:
    """Words for the bad stretch of u that is nearest to 0."""
    edges = sorted({float(rounded(edge)) for edge in changes(x, is_bad, grid)})
    if not edges:
        return "for every u"
    stretches = list(pairwise([edges[0] - 1, *edges, edges[-1] + 1]))
    values = sample(x, [(low + high) / 2 for low, high in stretches])
    bad = [k for k, value in enumerate(values) if is_bad(value)]
    if not bad:
        return f"around u = {rounded(min(edges, key=abs))}"
    k = min(bad, key=lambda k: (abs(sum(stretches[k])), -k))
    low, high = map(rounded, stretches[k])
    if k == 0:
        return f"for u {below} {high}"
    if k == len(edges):
        return f"for u {'>' if below == '<' else '≥'} {low}"
    return f"for {low} {below} u {below} {high}"


def rounded(u: float) -> str:
    return f"{round(u, 3) + 0.0:.4g}"
