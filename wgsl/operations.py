"""The one table of what a compiled objective can do, in every language that it is compiled to."""

import math
import operator
from collections.abc import Callable
from typing import Any, NamedTuple

FLOAT32_MAX = 3.4e38
FLOAT32_TINY = 1.2e-38


class Operation(NamedTuple):
    scalar: Callable[..., float]
    wgsl: str
    javascript: str
    array: Callable[..., Any]
    """Takes the array namespace, then the operands."""
    in_place: Callable[[Any, Any], Any] | None = None
    """The same, for when nothing else needs the first operand."""


def _infix(
    symbol: str, function: Callable[[Any, Any], Any], in_place: Callable[[Any, Any], Any]
) -> Operation:
    code = f"{{0}} {symbol} {{1}}"
    return Operation(function, code, code, lambda xp, a, b: function(a, b), in_place)


def _library(name: str, scalar: Callable[..., float], wgsl: str = "") -> Operation:
    return Operation(
        scalar,
        wgsl or f"{name}({{0}})",
        f"Math.{name}({{0}})",
        lambda xp, x: getattr(xp, name)(x),
    )


def _extreme(name: str, scalar: Callable[..., float]) -> Operation:
    code = f"{name}({{0}}, {{1}})"
    return Operation(
        scalar, code, f"Math.{code}", lambda xp, a, b: getattr(xp, f"{name}imum")(a, b)
    )


def _comparison(symbol: str, holds: Callable[[Any, Any], Any]) -> Operation:
    return Operation(
        lambda x: float(holds(x, 0)),
        f"f32({{0}} {symbol} 0.0)",
        f"{{0}} {symbol} 0 ? 1 : 0",
        lambda xp, x: holds(x, 0).astype(x.dtype),
    )


def _sigmoid(x: float) -> float:
    return math.exp(min(x, 0)) / (1 + math.exp(-abs(x)))


def _raise(x: float, p: float) -> float:
    return math.pow(x if p % 2 == 1 else abs(x), p) if x else float(p == 0)


def _only_in_shaders(scalar: Callable[..., float], wgsl: str) -> Operation:
    """For the steerable form. Elsewhere it costs nothing to compile each value anew."""
    return Operation(scalar, wgsl, "", NotImplemented)


WGSL_HELPERS = {
    "objective_asinh": """\
// WGSL's own asinh may be log(x + sqrt(x * x + 1)), which cancels for x < 0 and overflows.
fn objective_asinh(x: f32) -> f32 {
  let a = min(abs(x), 1e4);
  let large = select(log(a + sqrt(a * a + 1.0)), log(abs(x)) + 0.693147181, abs(x) > a);
  return sign(x) * select(large, a * (1.0 - a * a * (1.0 / 6.0 - 0.075 * a * a)), a < 0.1);
}
""",
    "objective_raise": """\
// x to a power that may be 0, negative or odd. WGSL's own pow is only for x > 0.
fn objective_raise(x: f32, p: f32) -> f32 {
  let size = pow(abs(x), p);
  return select(select(size, -size, x < 0.0 && fract(0.5 * p) == 0.5), f32(p == 0.0), x == 0.0);
}
""",
    "objective_sine": """\
// sin(x + shift * pi). WGSL's own sin promises only three digits, and none outside [-pi, pi].
fn objective_sine(x: f32, shift: f32) -> f32 {
  let n = round(x * 0.318309886 + shift);
  let r = clamp((x - (n - shift) * 3.140625) - (n - shift) * 9.67653590e-4, -1.6, 1.6);
  let s = r * r;
  let tail = 1.0 / 120.0 - s * (1.0 / 5040.0 - s * (1.0 / 362880.0 - s * (1.0 / 39916800.0)));
  return (r - r * s * (1.0 / 6.0 - s * tail)) * (1.0 - 4.0 * fract(0.5 * n));
}
""",
    "objective_tanh": """\
// WGSL's own tanh may give NaN from 44, and on NVIDIA's GPUs is several times as slow as this.
fn objective_tanh(x: f32) -> f32 {
  let a = min(abs(x), 10.0);
  let s = a * a;
  let small = a - a * s * (1.0 / 3.0 - s * (2.0 / 15.0 - s * (17.0 / 315.0)));
  let size = select(1.0 - 2.0 / (1.0 + exp(2.0 * a)), small, a < 0.2);
  return select(size, -size, x < 0.0);
}
""",
}

# Operands are always names or literals, so a template may repeat them and needs no brackets.
# The operands of sqrt, log and pow are never negative in exact arithmetic, but a GPU's cos
# can overshoot 1, and WGSL leaves the result for a negative operand undefined: hence their abs.
OPERATIONS: dict[str, Operation] = {
    "add": _infix("+", operator.add, operator.iadd),
    "subtract": _infix("-", operator.sub, operator.isub),
    "multiply": _infix("*", operator.mul, operator.imul),
    "divide": _infix("/", operator.truediv, operator.itruediv),
    "negate": Operation(operator.neg, "-{0}", "-{0}", lambda xp, x: -x),
    # What is singular at a single point counts as 0 there.
    "reciprocal": Operation(
        lambda x: 1 / x if x else 0.0,
        "select(1.0 / {0}, 0.0, {0} == 0.0)",
        "{0} === 0 ? 0 : 1 / {0}",
        lambda xp, x: xp.where(x == 0, 0, 1 / x),
    ),
    # WGSL's pow goes through a logarithm, so a base of 0 is not safe with it.
    "pow": Operation(
        math.pow,
        "select(pow(abs({0}), {1}), 0.0, {0} == 0.0)",
        "Math.pow({0}, {1})",
        lambda xp, x, p: xp.power(x, p),
    ),
    "sqrt": _library("sqrt", math.sqrt, "sqrt(abs({0}))"),
    "exp": _library("exp", math.exp),
    "log": _library("log", math.log, "log(abs({0}))"),
    # WGSL has no log1p. The operand is in [0, 1]; the series takes over where 1 + x loses digits.
    "log1p": _library(
        "log1p",
        math.log1p,
        "select(log(1.0 + {0}), {0} * (1.0 - {0} * (0.5 - {0} / 3.0)), {0} < 0.02)",
    ),
    "sin": _library("sin", math.sin, "objective_sine({0}, 0.0)"),
    "cos": _library("cos", math.cos, "objective_sine({0}, 0.5)"),
    "tan": _library("tan", math.tan, "objective_sine({0}, 0.0) / objective_sine({0}, 0.5)"),
    "atan": Operation(math.atan, "atan({0})", "Math.atan({0})", lambda xp, x: xp.arctan(x)),
    "asinh": Operation(
        math.asinh, "objective_asinh({0})", "Math.asinh({0})", lambda xp, x: xp.arcsinh(x)
    ),
    "cosh": _library("cosh", math.cosh),
    "tanh": _library("tanh", math.tanh, "objective_tanh({0})"),
    # WGSL does not promise that exp overflows to infinity.
    "sigmoid": Operation(
        _sigmoid,
        "exp(min({0}, 0.0)) / (1.0 + exp(-abs({0})))",
        "1 / (1 + Math.exp(-{0}))",
        lambda xp, x: 1 / (1 + xp.exp(-x)),
    ),
    "abs": _library("abs", abs),
    "sign": _library("sign", lambda x: float((x > 0) - (x < 0))),
    "max": _extreme("max", max),
    "min": _extreme("min", min),
    "positive": _comparison(">", operator.gt),
    "nonnegative": _comparison(">=", operator.ge),
    "unless_zero": Operation(
        lambda x, gate: x if gate else 0.0,
        "select({0}, 0.0, {1} == 0.0)",
        "{1} === 0 ? 0 : {0}",
        lambda xp, x, gate: xp.where(gate == 0, 0, x),
    ),
    "raise": _only_in_shaders(_raise, "objective_raise({0}, {1})"),
    "parameter": _only_in_shaders(float, "parameter(u32({0}))"),
}
