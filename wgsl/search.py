"""Finds where an expression changes or dips, by sampling it and then closing in."""

from collections.abc import Callable, Sequence
from itertools import pairwise

from wgsl.evaluation import run
from wgsl.program import lower
from wgsl.tree import Node

_RIGHT = [k / 20 for k in range(1, 120)] + [6 + k / 4 for k in range(97)]
NEAR = [-u for u in _RIGHT[::-1]] + [0.0] + _RIGHT
"""Points from −30 to 30, which whitened patches stay well within; dense where most of them are."""

_TAIL = [35.0, 40.0, 50.0, 60.0, 80.0, 100.0, 150.0, 200.0, 300.0, 500.0, 1000.0]
FAR = [-u for u in _TAIL[::-1]] + NEAR + _TAIL

MOST_PLACES = 64


def changes(x: Node, kind: Callable[[float], object], grid: Sequence[float]) -> list[float]:
    """The places where kind(x) changes, at most MOST_PLACES of them, nearest to 0 first."""
    program = lower(x)
    kinds = map(kind, run(program, grid)[0])
    brackets = [
        (low, high, before)
        for (low, before), (high, after) in pairwise(zip(grid, kinds, strict=True))
        if before != after
    ]
    brackets = sorted(brackets, key=lambda bracket: abs(bracket[0]))[:MOST_PLACES]
    for _ in range(36 if brackets else 0):
        middles = [(low + high) / 2 for low, high, _ in brackets]
        values = run(program, middles)[0]
        brackets = [
            (middle, high, before) if kind(value) == before else (low, middle, before)
            for (low, high, before), middle, value in zip(brackets, middles, values, strict=True)
        ]
    return list(dict.fromkeys(round(low, 10) + 0.0 for low, _, _ in brackets))


def dips(x: Node) -> list[tuple[float, float]]:
    """(u, x) at the few lowest local minima of x, which may lie between the grid's points."""
    program = lower(x)
    values = run(program, NEAR)[0]
    lowest = sorted(
        (values[k], abs(NEAR[k]), NEAR[k - 1], NEAR[k + 1])
        for k in range(1, len(NEAR) - 1)
        if values[k - 1] > values[k] <= values[k + 1]
    )
    brackets = [(low, high) for _, _, low, high in lowest[:8]]
    for _ in range(36 if brackets else 0):
        probes = [low + share * (high - low) for low, high in brackets for share in (0.49, 0.51)]
        values = run(program, probes)[0]
        brackets = [
            (low, probes[2 * k + 1]) if values[2 * k] < values[2 * k + 1] else (probes[2 * k], high)
            for k, (low, high) in enumerate(brackets)
        ]
    places = [round(low, 10) + 0.0 for low, _ in brackets]
    return list(zip(places, run(program, places)[0], strict=True))
