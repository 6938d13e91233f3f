"""Runs a program in Python: on plain floats, or on the arrays of NumPy or JAX."""

import math
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any

from wgsl.operations import OPERATIONS
from wgsl.program import Operand, Program, lower
from wgsl.tree import Node

ArrayFunction = Callable[[Any], tuple[Any, ...]]


def sample(x: Node, points: Sequence[float]) -> list[float]:
    return run(lower(x), points)[0]


def run(program: Program, points: Sequence[float]) -> list[list[float]]:
    """Each of the program's results at each point, in float64."""
    values = [list(points)]

    def column(operand: Operand) -> list[float]:
        return values[operand] if isinstance(operand, int) else [operand] * len(points)

    for op, operands in program.steps:
        function, columns = OPERATIONS[op].scalar, list(map(column, operands))
        try:
            values.append(list(map(function, *columns)))
        except (ArithmeticError, ValueError):
            values.append(list(map(partial(_without_raising, function), *columns)))
    return list(map(column, program.results))


def _without_raising(function: Callable[..., float], *operands: float) -> float:
    try:
        return function(*operands)
    except ArithmeticError:
        return math.inf
    except ValueError:
        return math.nan


def array_function(program: Program, xp: Any) -> ArrayFunction:
    """Temporaries are overwritten or dropped at their last use, so that they stay in the cache."""
    names = [[x for x in step.operands if isinstance(x, int)] for step in program.steps]
    last_use = {name: index for index, used in enumerate(names) for name in used}
    kept = {0, *(result for result in program.results if isinstance(result, int))}
    steps = []
    for index, (op, operands) in enumerate(program.steps):
        spent = {name for name in names[index] if last_use[name] == index} - kept
        operation = OPERATIONS[op]
        overwrites = isinstance(operands[0], int) and operands[0] in spent
        function = (overwrites and operation.in_place) or partial(operation.array, xp)
        steps.append((function, operands, spent))
    # JAX never warns, and has no errstate.
    quietly = partial(xp.errstate, all="ignore") if hasattr(xp, "errstate") else nullcontext

    def evaluate(u: Any) -> tuple[Any, ...]:
        values = [u]
        with quietly():
            for function, operands, spent in steps:
                values.append(function(*[values[x] if type(x) is int else x for x in operands]))
                for name in spent:
                    values[name] = None
        results: list[Any] = []
        for result in program.results:
            value = values[result] if isinstance(result, int) else xp.full_like(u, result)
            # Callers may overwrite what they get, so no two of these may be one array.
            is_shared = any(value is other for other in (u, *results))
            results.append(xp.copy(value) if is_shared else value)
        return tuple(results)

    return evaluate
