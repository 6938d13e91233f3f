"""Constructors that keep expressions simplified: constants folded, like terms and factors merged.

They assume that an expression is defined for all u but single points; `checks` sees to that.
"""

import math
from collections.abc import Iterable

from wgsl.evaluation import sample
from wgsl.tree import ONE, ZERO, Node, constant, factors_of, node, split_exponent, terms_of

Powers = dict[Node, float]


def split_coefficient(x: Node) -> tuple[float, Node]:
    first, *rest = factors_of(x)
    return (first.value, _gather("product", rest, ONE)) if first.is_constant else (1.0, x)


def add(*addends: Node) -> Node:
    coefficients: dict[Node, float] = {}
    for addend in addends:
        for term in terms_of(addend):
            coefficient, rest = split_coefficient(term)
            before = coefficients.get(rest, 0.0)
            cancels = math.isclose(before, -coefficient, rel_tol=1e-14)
            coefficients[rest] = 0.0 if cancels else before + coefficient
    return _gather("sum", (scale(c, rest) for rest, c in coefficients.items() if c), ZERO)


def subtract(a: Node, b: Node) -> Node:
    return add(a, scale(-1, b))


def scale(coefficient: float, x: Node) -> Node:
    if coefficient == 1:
        return x
    if x.op == "sum":
        return add(*(scale(coefficient, term) for term in x.args))
    own, rest = split_coefficient(x)
    total = constant(coefficient * own)
    if rest is ONE or total is ZERO:
        return total
    return rest if total is ONE else node("product", total, *factors_of(rest))


def unscaled(x: Node) -> Node:
    """Divided by the size of its largest coefficient, so that all positive multiples are alike."""
    terms = [split_coefficient(term) for term in terms_of(x)]
    largest = max(abs(coefficient) for coefficient, _ in terms) or 1.0
    return add(*(scale(coefficient / largest, rest) for coefficient, rest in terms))


def multiply(*multiplicands: Node) -> Node:
    coefficient = 1.0
    powers: Powers = {}
    exponents: list[Node] = []
    for multiplicand in multiplicands:
        for factor in factors_of(multiplicand):
            base, exponent = split_exponent(factor)
            if factor.is_constant:
                coefficient *= factor.value
            elif factor.op == "exp":
                exponents.append(factor.args[0])
            else:
                powers[base] = powers.get(base, 0.0) + exponent
    if exponents:
        merged = call("exp", add(*exponents))
        if merged.is_constant:
            coefficient *= merged.value
        else:
            powers[merged] = 1.0
    _merge_signs(powers)
    factors = (_raised(base, exponent) for base, exponent in powers.items() if exponent)
    return scale(coefficient, _gather("product", factors, ONE))


def power(base: Node, exponent: float) -> Node:
    """A fractional power is taken of |base|, so that rounding can never make it undefined."""
    if exponent == 0:
        return ONE
    if exponent % 1:
        base = call("abs", base)
    match base.op:
        case "constant":
            return constant(math.pow(base.value, exponent)) if base.value else ZERO
        case "product":
            return multiply(*(power(factor, exponent) for factor in base.args))
        case "power":
            inner, own = split_exponent(base)
            # The root of x² is |x|, not x.
            return power(call("abs", inner) if exponent % 1 else inner, own * exponent)
        case "exp":
            return call("exp", scale(exponent, base.args[0]))
    return multiply(_raised(base, exponent))


def call(name: str, *args: Node) -> Node:
    """A function of the tree, applied."""
    x = args[0]
    if all(arg.is_constant for arg in args):
        return constant(sample(node(name, *args), [0.0])[0])
    match name:
        case "abs" if x.low >= 0:
            return x
        case "abs" if x.op == "product":
            return multiply(*(call("abs", factor) for factor in x.args))
        case "abs" if x.op == "power":
            return power(call("abs", x.args[0]), x.args[1].value)
        case "sign" if x.op == "product":
            return multiply(*(call("sign", factor) for factor in x.args))
    return node(name, *args)


def rebuild(x: Node, args: list[Node]) -> Node:
    """The same operation on other operands."""
    match x.op:
        case "constant" | "u" | "parameter":
            return x
        case "sum":
            return add(*args)
        case "product":
            return multiply(*args)
        case "power":
            return power(args[0], args[1].value)
    return call(x.op, *args)


def _merge_signs(powers: Powers) -> None:
    """Writes xⁿ |x|ᵖ sign(x)ˢ as a plain power if it is one, and else as |x|ᵐ or |x|ᵐ sign(x)."""
    for x in dict.fromkeys(base.args[0] for base in powers if base.op in ("abs", "sign")):
        if x.low >= 0 or x.op in ("sign", "power"):
            continue
        magnitude, sign = node("abs", x), node("sign", x)
        plain = powers.pop(x, 0.0)
        degree = plain + powers.pop(magnitude, 0.0)
        parity = (plain + powers.pop(sign, 0.0)) % 2
        if degree % 2 != parity:
            powers[magnitude], powers[sign] = degree, parity
        elif degree == 0 and x.is_piecewise:
            powers[sign] = 2.0  # x may be 0 over a whole range, and there sign(x)² is not 1.
        else:
            powers[x] = degree


def _raised(base: Node, exponent: float) -> Node:
    return base if exponent == 1 else node("power", base, constant(exponent))


def _gather(op: str, parts: Iterable[Node], neutral: Node) -> Node:
    args = sorted(parts, key=lambda part: part.rank)
    if len(args) > 1:
        return node(op, *args)
    return args[0] if args else neutral
