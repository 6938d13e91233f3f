"""One shader for all values of an objective's parameters, which it reads from a buffer.

The text with its values written in stays the authority. It is what is checked, it supplies every
number in the buffer, and the general form is used only where it agrees with it.
"""

import math
from contextlib import suppress
from typing import NamedTuple

from wgsl.algebra import call, unscaled
from wgsl.derivative import Break, first_derivative, second_derivative, smooth_slope, switches
from wgsl.emit import wgsl_source
from wgsl.evaluation import run
from wgsl.functions import Need
from wgsl.objective import Objective
from wgsl.operations import FLOAT32_MAX
from wgsl.parser import parse
from wgsl.program import Program, Step, lower
from wgsl.reader import Reader
from wgsl.search import NEAR
from wgsl.stable import stable
from wgsl.syntax import Syntax
from wgsl.tree import Node, U, parameter, walk

MOST_VALUES = 256

# Off the round numbers, where kinks tend to be and rounding decides the side.
_PROBES = [u + 0.0123 for u in NEAR[::12]]
_NO_BREAK = Break(centre=0.0, reach=0.0, area=0.0)


class Steerable(NamedTuple):
    wgsl: str
    """Calls `parameter(i: u32) -> f32`, which its user defines, for `values[i]`."""
    values: list[float]


def steerable(objective: Objective) -> Steerable:
    if objective.parameters:
        with suppress(OverflowError):
            reader = _GeneralReader(objective.text)
            orders = _general_orders(reader, objective.breaks)
            if len(reader.values) <= MOST_VALUES and _agrees(orders, reader.values, objective):
                return Steerable(wgsl_source([lower(x) for x in orders]), reader.values)
    return Steerable(objective.wgsl, [])


class _GeneralReader(Reader):
    """Each largest part that has a parameter but no u, such as 1/a, becomes one of `values`."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.values: list[float] = []
        self._exact = Reader(text)
        self._parts: dict[tuple[str, str], Node] = {}

    def hold(self, value: float) -> Node:
        self.values.append(value)
        return parameter(len(self.values) - 1, is_positive=value > 0)

    def read(self, syntax: Syntax) -> Node:
        if syntax.has_u or all(part.kind != "parameter" for part in syntax.parts()):
            return super().read(syntax)
        key = (syntax.kind + syntax.text, self.text[slice(*syntax.span)].lower())
        if key not in self._parts:
            self._parts[key] = self.hold(self._exact.read(syntax).value)
        return self._parts[key]

    def _power(self, syntax: Syntax, base: Node, exponent: Node) -> Node:
        if exponent.is_constant or U in walk([exponent]):
            return super()._power(syntax, base, exponent)
        return call("raise", base, exponent)

    def _require(self, need: Need, operand: Node, syntax: Syntax) -> None:
        pass

    def _note_zeros(self, x: Node) -> None:
        pass


def _general_orders(reader: _GeneralReader, breaks: tuple[Break, ...]) -> list[Node]:
    g = stable(reader.read(parse(reader.text).body))
    dg = first_derivative(g)
    slope = smooth_slope(dg)
    # Breaks come and go with the values, so there is room for two at each switch.
    spare = [_NO_BREAK] * (2 * len(switches(dg, slope)) - len(breaks))
    bumps = [
        (reader.hold(centre), reader.hold(reach or -1.0), reader.hold(area))
        for centre, reach, area in (*breaks, *spare)
    ]
    return [g, dg, second_derivative(slope, bumps), unscaled(dg)]


def _agrees(orders: list[Node], values: list[float], objective: Objective) -> bool:
    """Whether it has the objective's values, and stays within float32 wherever that does."""
    steps, results = lower(*orders)
    filled = tuple(
        Step(op, (values[int(operands[0])],) if op == "parameter" else operands)
        for op, operands in steps
    )
    rows = zip(*run(Program(filled, (*results, *range(len(steps) + 1))), _PROBES), strict=True)
    wanted = zip(*(run(program, _PROBES)[0] for program in objective.programs), strict=True)
    return all(
        max(map(abs, row)) < FLOAT32_MAX
        and all(math.isclose(row[k], exact[k], rel_tol=1e-6, abs_tol=1e-9) for k in range(3))
        for row, exact in zip(rows, wanted, strict=True)
        if sum(map(abs, exact)) < FLOAT32_MAX
    )
