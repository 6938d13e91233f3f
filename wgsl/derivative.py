"""G′ and G″, with the Gaussian bumps that stand in for the derivatives of jumps."""

import math
from collections.abc import Callable

from wgsl.algebra import add, call, multiply, power, scale, subtract
from wgsl.evaluation import sample
from wgsl.search import MOST_PLACES, NEAR, changes
from wgsl.tree import ONE, SWITCHES, ZERO, Node, U, constant, walk

BUMP_WIDTH = 0.1


def _one_minus(x: Node) -> Node:
    return subtract(ONE, x)


def _shares(first: Node) -> tuple[Node, Node]:
    return first, _one_minus(first)


# Given a function's own node and then its operands: its derivative by each operand.
_PARTIALS: dict[str, Callable[..., tuple[Node, ...]]] = {
    "power": lambda _, x, p: (scale(p.value, power(x, p.value - 1)), ZERO),
    "exp": lambda y, x: (y,),
    "log": lambda _, x: (power(x, -1),),
    "sin": lambda _, x: (call("cos", x),),
    "cos": lambda _, x: (scale(-1, call("sin", x)),),
    "tan": lambda y, x: (add(ONE, power(y, 2)),),
    "cosh": lambda y, x: (multiply(y, call("tanh", x)),),
    "tanh": lambda y, x: (_one_minus(power(y, 2)),),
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


def second_derivative(dg: Node) -> Node:
    """The slope of G′ between its jumps, and at each jump a bump whose area is the jump."""
    bumps = (scale(size, _bump(subtract(U, constant(place)))) for place, size in _jumps(dg))
    return add(_differentiate(dg, bumped=()), *bumps)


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


def _jumps(x: Node) -> list[tuple[float, float]]:
    """(u, size) of each finite jump. Measured, since a switch often multiplies what is 0 there."""
    operands = dict.fromkeys(part.args[0] for part in walk([x]) if part.op in SWITCHES)
    found = {
        place
        for operand in operands
        for place in changes(operand, lambda value: (value > 0, value < 0), NEAR)
    }
    places = sorted(found, key=lambda place: (abs(place), place))[:MOST_PLACES]
    values = sample(x, [place + gap for place in places for gap in (-1e-7, -1e-8, 1e-8, 1e-7)])
    jumps = []
    for k, place in enumerate(places):
        far_left, left, right, far_right = values[4 * k : 4 * k + 4]
        # A true jump is the same from nearer. A steep slope's shrinks, and a pole's grows.
        is_settled = math.isclose(right - left, far_right - far_left, rel_tol=1e-3)
        if is_settled and not math.isclose(left, right, rel_tol=1e-9, abs_tol=1e-12):
            jumps.append((place, float(f"{right - left:.7g}")))
    return jumps
