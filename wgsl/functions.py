"""The names that an objective may use, and what each one means."""

import math
from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple

from wgsl.algebra import call, multiply, power, scale, subtract
from wgsl.tree import ONE, ZERO, Node

Need = Literal["positive", "nonnegative", "nonzero"]


class Function(NamedTuple):
    meaning: Callable[..., Node]
    arity: int = 1
    need: Need | None = None
    """What its argument must be."""


def _logarithm(base: float) -> Function:
    return Function(lambda x: scale(1 / math.log(base), call("log", x)), need="positive")


def _erfc(x: Node) -> Node:
    """By its logarithm, so that a tail keeps its digits, under a log too."""
    return call("exp", call("logerfc", x))


FUNCTIONS: dict[str, Function] = {
    **{
        name: Function(partial(call, name))
        for name in ("sin", "cos", "tan", "exp", "atan", "cosh", "tanh", "asinh", "abs", "sign")
    },
    "log": _logarithm(math.e),
    "log2": _logarithm(2),
    "log10": _logarithm(10),
    # In this form sinh/cosh cancels, where the ratio itself would be ∞/∞.
    "sinh": Function(lambda x: multiply(call("cosh", x), call("tanh", x))),
    "sech": Function(lambda x: power(call("cosh", x), -1)),
    "logcosh": Function(partial(call, "logcosh")),
    "sqrt": Function(lambda x: power(x, 0.5), need="nonnegative"),
    "relu": Function(lambda x: call("max", x, ZERO)),
    "softplus": Function(lambda x: call("logaddexp", x, ZERO)),
    "sigmoid": Function(partial(call, "sigmoid")),
    "silu": Function(lambda x: multiply(x, call("sigmoid", x))),
    "gelu": Function(lambda x: scale(0.5, multiply(x, _erfc(scale(-math.sqrt(0.5), x))))),
    "erf": Function(lambda x: subtract(_erfc(scale(-1, x)), ONE)),
    "max": Function(partial(call, "max"), arity=2),
    "min": Function(partial(call, "min"), arity=2),
}

CONSTANTS = {"pi": math.pi, "e": math.e}

ALIASES = {
    **dict.fromkeys(("fabs", "absolute"), "abs"),
    **dict.fromkeys(("power", "pow"), "pow"),
    **dict.fromkeys(("tfrac", "dfrac"), "frac"),
    **dict.fromkeys(("arcsinh", "arsinh"), "asinh"),
    "arctan": "atan",
    "swish": "silu",
    "ln": "log",
    "sgn": "sign",
    "expit": "sigmoid",
    "maximum": "max",
    "minimum": "min",
}

ARITIES = {name: function.arity for name, function in FUNCTIONS.items()} | {
    "pow": 2,
    "square": 1,
    "log1p": 1,
}
"""The last three are read as the operators that they stand for."""

RESERVED = {*ARITIES, *ALIASES, *CONSTANTS, "u", "frac", "mean", "where"}
