"""Expressions as a graph in which equal subexpressions are one object."""

import math
import zlib
from collections.abc import Iterable
from weakref import WeakValueDictionary

from wgsl.operations import FLOAT32_MAX

Bounds = tuple[float, float]

SWITCHES = frozenset({"sign", "step", "positive", "nonnegative"})
"""Functions that are constant but for a jump where their operand is 0."""

_PIECEWISE = SWITCHES | {"abs", "max", "min"}
_RANGES: dict[str, Bounds] = {
    **dict.fromkeys(("sin", "cos", "tanh", "sign"), (-1, 1)),
    **dict.fromkeys(("sigmoid", "step", "positive", "nonnegative"), (0, 1)),
    **dict.fromkeys(("abs", "exp", "logcosh"), (0, math.inf)),
    "cosh": (1, math.inf),
    "atan": (-math.pi / 2, math.pi / 2),
    "logerfc": (-math.inf, math.log(2)),
}


class Node:
    """Made by `node` alone, so that identity is equality."""

    def __init__(self, op: str, args: tuple["Node", ...], value: float) -> None:
        self.op = op
        self.args = args
        self.value = value
        self.low, self.high = _bounds(op, args, value)
        self.is_piecewise: bool = op in _PIECEWISE or any(arg.is_piecewise for arg in args)
        self.may_overflow: bool = _may_overflow(self)
        """Whether float32 may not hold it at some large u."""
        depth = 1 + max(arg.rank[0] for arg in args) if args else int(op != "constant")
        label = abs(value) if op == "parameter" else value
        digest = zlib.crc32(repr((op, label, [arg.rank for arg in args])).encode())
        self.rank: tuple[int, int] = (depth, digest)
        """Orders terms and factors, constants first, the same way in every process."""

    @property
    def is_constant(self) -> bool:
        return self.op == "constant"


_NODES: WeakValueDictionary[tuple[str, tuple[Node, ...], float], Node] = WeakValueDictionary()


def node(op: str, *args: Node, value: float = 0.0) -> Node:
    key = (op, args, value)
    return _NODES.get(key) or _NODES.setdefault(key, Node(op, args, value))


def constant(value: float) -> Node:
    if not abs(value) <= FLOAT32_MAX:
        raise OverflowError
    return node("constant", value=value + 0.0)  # The sum turns −0 into 0, and an int into a float.


def parameter(index: int, is_positive: bool) -> Node:
    """A number that a shader reads as it runs. The node's value is ±(index + 1), with its sign.

    Only `stable` heeds the sign, so that most shaders stay the same as the number crosses 0.
    """
    return node("parameter", value=(index + 1.0) * (1 if is_positive else -1))


def terms_of(x: Node) -> tuple[Node, ...]:
    return x.args if x.op == "sum" else (x,)


def factors_of(x: Node) -> tuple[Node, ...]:
    return x.args if x.op == "product" else (x,)


def split_exponent(x: Node) -> tuple[Node, float]:
    return (x.args[0], x.args[1].value) if x.op == "power" else (x, 1.0)


def walk(roots: Iterable[Node]) -> list[Node]:
    """Every node under the roots, once, each after its operands."""
    done: dict[Node, None] = {}
    stack = list(roots)[::-1]
    while stack:
        waiting = [arg for arg in stack[-1].args if arg not in done]
        if waiting:
            stack += waiting[::-1]
        else:
            done[stack.pop()] = None
    return list(done)


def _bounds(op: str, args: tuple[Node, ...], value: float) -> Bounds:
    """An interval that holds the node's value for every u."""
    lows, highs = [arg.low for arg in args], [arg.high for arg in args]
    match op:
        case "constant":
            return value, value
        case "sum":
            return sum(lows), sum(highs)
        case "product":
            low = high = 1.0
            for arg in args:
                corners = [a and b and a * b for a in (low, high) for b in (arg.low, arg.high)]
                low, high = min(corners), max(corners)
            return min(low, FLOAT32_MAX), max(high, -FLOAT32_MAX)
        case "power" if lows[0] >= 0 or lows[1] % 2 == 0:
            return 0, 1 if lows[1] > 0 and max(-lows[0], highs[0]) <= 1 else math.inf
        case "raise" if lows[0] >= 0:
            return 0, math.inf
        case "max":
            return max(lows), max(highs)
        case "min":
            return min(lows), min(highs)
        case "logaddexp":
            return max(lows), math.inf
    return _RANGES.get(op, (-math.inf, math.inf))


def _may_overflow(x: Node) -> bool:
    if max(-x.low, x.high) < FLOAT32_MAX or not x.args:
        return False
    match x.op:
        case "exp":
            return x.args[0].high > 80
        case "cosh":
            return max(-x.args[0].low, x.args[0].high) > 80
        case "power" if not 0 < x.args[1].value <= 8:
            return x.args[1].value > 0
    return any(arg.may_overflow for arg in x.args)


U = node("u")
ZERO, ONE = constant(0), constant(1)
