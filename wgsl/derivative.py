"""G′ and G″, with the Gaussian bumps that stand in for the derivatives of jumps."""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

from wgsl.algebra import add, call, multiply, power, scale, subtract
from wgsl.evaluation import run, sample
from wgsl.program import lower
from wgsl.search import MOST_PLACES, NEAR, changes
from wgsl.tree import ONE, SWITCHES, ZERO, Node, U, walk

BUMP_WIDTH = 0.1

_BESIDE = 1e-8
"""How far to each side of a break G′ is read."""


class Break(NamedTuple):
    centre: float
    reach: float
    """How far to each side the bump replaces the slope: 0 at a plain jump."""
    area: float
    """The change in G′ across it."""


def _one_minus(x: Node) -> Node:
    return subtract(ONE, x)


def _shares(first: Node) -> tuple[Node, Node]:
    return first, _one_minus(first)


# Given a function's own node and then its operands: its derivative by each operand.
_PARTIALS: dict[str, Callable[..., tuple[Node, ...]]] = {
    "power": lambda _, x, p: (scale(p.value, power(x, p.value - 1)), ZERO),
    "raise": lambda _, x, p: (multiply(p, call("raise", x, subtract(p, ONE))), ZERO),
    "exp": lambda y, x: (y,),
    "log": lambda _, x: (power(x, -1),),
    "sin": lambda _, x: (call("cos", x),),
    "cos": lambda _, x: (scale(-1, call("sin", x)),),
    "tan": lambda y, x: (add(ONE, power(y, 2)),),
    "cosh": lambda y, x: (multiply(y, call("tanh", x)),),
    "tanh": lambda y, x: (_one_minus(power(y, 2)),),
    "atan": lambda _, x: (power(add(ONE, power(x, 2)), -1),),
    "asinh": lambda _, x: (power(add(ONE, power(x, 2)), -0.5),),
    "logerfc": lambda y, x: (
        scale(-2 / math.sqrt(math.pi), call("exp", scale(-1, add(power(x, 2), y)))),
    ),
    "logcosh": lambda _, x: (call("tanh", x),),
    "sigmoid": lambda y, x: (multiply(y, _one_minus(y)),),
    "logaddexp": lambda _, a, b: (call("sigmoid", subtract(a, b)), call("sigmoid", subtract(b, a))),
    "abs": lambda _, x: (call("sign", x),),
    "max": lambda _, a, b: _shares(call("step", subtract(a, b))),
    "min": lambda _, a, b: _shares(call("step", subtract(b, a))),
}


def first_derivative(g: Node) -> Node:
    """An indicator pushes with a bump at its edge; sign does not push at all."""
    return _differentiate(g, bumped=("positive", "nonnegative"))


def smooth_slope(dg: Node) -> Node:
    """The slope of G′ away from its breaks."""
    return _differentiate(dg, bumped=())


def second_derivative(slope: Node, bumps: Iterable[tuple[Node, Node | None, Node]]) -> Node:
    """The slope of G′, with each break (centre, reach, area) as a bump.

    Fixed-point methods need E[G″] to account for all of G′. A sample never lands on a jump, and
    next to a cusp such as that of √|u| the slope has no mean, so each would mislead them.
    """
    kept, added = [slope], []
    for centre, reach, area in bumps:
        offset = subtract(U, centre)
        added.append(multiply(area, _bump(offset)))
        if reach:
            kept.append(call("positive", subtract(call("abs", offset), reach)))
    return add(multiply(*kept), *added)


def switches(*roots: Node) -> list[Node]:
    """The expressions at whose zeros the roots may jump."""
    return list(dict.fromkeys(x.args[0] for x in walk(roots) if x.op in SWITCHES))


def find_breaks(dg: Node, slope: Node) -> tuple[Break, ...]:
    breaks = []
    for low, high in _stretches(dg, slope):
        before, after = sample(dg, [low - _BESIDE, high + _BESIDE])
        breaks.append(Break((low + high) / 2, (high - low) / 2, float(f"{after - before:.7g}")))
    return tuple(breaks)


def _bump(x: Node) -> Node:
    height = 1 / (BUMP_WIDTH * math.sqrt(math.tau))
    return scale(height, call("exp", scale(-0.5 / BUMP_WIDTH / BUMP_WIDTH, power(x, 2))))


def _differentiate(root: Node, bumped: tuple[str, ...]) -> Node:
    slopes: dict[Node, Node] = {}

    def product_rule(factors: tuple[Node, ...]) -> Node:
        # By halves: factor by factor, G″ of a product of n factors would have n³ of them.
        if len(factors) == 1:
            return slopes[factors[0]]
        left, right = factors[: len(factors) // 2], factors[len(factors) // 2 :]
        return add(multiply(product_rule(left), *right), multiply(product_rule(right), *left))

    for x in walk([root]):
        inner = [slopes[arg] for arg in x.args]
        if x.op == "sum":
            slopes[x] = add(*inner)
        elif x.op == "product":
            slopes[x] = product_rule(x.args)
        elif x.op in bumped:
            slopes[x] = multiply(_bump(*x.args), *inner)
        elif x.op in SWITCHES or not x.args:
            slopes[x] = ONE if x is U else ZERO
        else:
            slopes[x] = add(*map(multiply, _PARTIALS[x.op](x, *x.args), inner))
    return slopes[root]


def _stretches(dg: Node, slope: Node) -> list[tuple[float, float]]:
    """Stretches of u, apart and in order: a point for a jump, and a bump's width around a cusp.

    They are measured, since a switch often multiplies what is 0 there, as in |u|² sign(u).
    """
    found = {
        place
        for operand in switches(dg, slope)
        for place in changes(operand, lambda value: (value > 0, value < 0), NEAR)
    }
    places = sorted(sorted(found, key=lambda place: (abs(place), place))[:MOST_PLACES])
    probes = [place + gap * _BESIDE for place in places for gap in (-100, -1, 1, 100)]
    values, slopes = run(lower(dg, slope), probes)
    stretches: list[tuple[float, float]] = []
    for k, place in enumerate(places):
        far_left, left, right, far_right = slopes[4 * k : 4 * k + 4]
        steepness = abs(left) + abs(right)
        rise = values[4 * k + 2] - values[4 * k + 1]
        if steepness > 2 * (abs(far_left) + abs(far_right)) + 1:
            low, high = place - BUMP_WIDTH, place + BUMP_WIDTH
        elif abs(rise) > 10 * _BESIDE * steepness + 1e-12 * (1 + abs(values[4 * k + 1])):
            low = high = place
        else:
            continue
        while stretches and low <= stretches[-1][1]:
            earlier = stretches.pop()
            low, high = min(low, earlier[0]), max(high, earlier[1])
        stretches.append((low, high))
    return stretches
