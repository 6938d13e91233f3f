"""Lowers expressions to a straight line of the cheapest operations, with none done twice."""

import math
from functools import reduce
from typing import NamedTuple

from wgsl.operations import FLOAT32_TINY
from wgsl.tree import SWITCHES, ZERO, Node, factors_of, node, split_exponent, walk

Operand = int | float
"""An int names a value: 0 is u, and k is the result of step k − 1. A float is a literal."""

# With t = 2/(2 + x) and s = 2t − 1, log erfc x = log t − x² + (1 − s) P(s) for x ≥ 0. This is P,
# highest power first: a least-squares fit at Chebyshev points, which is right to 4e-10.
_ERFC_SERIES = (
    *(7.8852e-07, 9.6156e-06, -1.40644e-05, -5.833071e-05, 0.00010073848, 0.00017533261),
    *(-0.00048600939, -0.00033219113, 0.00200847266, 0.0002479439, -0.00857590535),
    *(0.00129694001, 0.04819244912, 0.00084913719, -0.67179408407),
)


class Step(NamedTuple):
    op: str
    operands: tuple[Operand, ...]


class Program(NamedTuple):
    steps: tuple[Step, ...]
    results: tuple[Operand, ...]


def lower(*roots: Node) -> Program:
    builder = _Builder()
    results = tuple(builder.value(root) for root in roots)
    return Program(tuple(builder.steps), results)


class _Builder:
    def __init__(self) -> None:
        self.steps: list[Step] = []
        self._names: dict[str, int] = {}
        self._values: dict[Node, Operand] = {}

    def value(self, x: Node) -> Operand:
        if x not in self._values:
            self._values[x] = self._compute(x)
        return self._values[x]

    def _do(self, op: str, *operands: Operand) -> int:
        key = f"{op}{operands}"  # As text, because the name 1 and the literal 1.0 compare equal.
        if key not in self._names:
            self.steps.append(Step(op, operands))
            self._names[key] = len(self.steps)
        return self._names[key]

    def _compute(self, x: Node) -> Operand:
        match x.op:
            case "u":
                return 0
            case "constant":
                return x.value
            case "parameter":
                return self._do("parameter", abs(x.value) - 1)
            case "sum":
                return self._sum(x.args)
            case "product" | "power":
                return self._sum((x,))
        do, args = self._do, list(map(self.value, x.args))
        match x.op:
            case "step":
                return do("positive", *args)
            case "log" if x.args[0].low <= 0:
                # Finite at a zero, so that u·log|u| is 0 there.
                return do("log", do("max", args[0], FLOAT32_TINY))
            case "logcosh":
                size = do("abs", *args)
                tail = do("log1p", do("exp", do("multiply", size, -2.0)))
                return do("add", do("subtract", tail, math.log(2)), size)
            case "logerfc":
                return self._log_erfc(*args)
            case "logaddexp":
                gap = args[0] if x.args[1] is ZERO else do("subtract", *args)
                tail = do("log1p", do("exp", do("negate", do("abs", gap))))
                return do("add", tail, do("max", *args))
        return do(x.op, *args)

    def _log_erfc(self, x: Operand) -> Operand:
        do = self._do
        size = do("min", do("abs", x), 1e18)
        t = do("divide", 2.0, do("add", size, 2.0))
        s = do("subtract", do("multiply", t, 2.0), 1.0)
        series: Operand = _ERFC_SERIES[0]
        for coefficient in _ERFC_SERIES[1:]:
            series = do("add", do("multiply", series, s), coefficient)
        scaled = do("add", do("multiply", series, do("subtract", 1.0, s)), do("log", t))
        right = do("subtract", scaled, do("multiply", size, size))
        left = do("log", do("subtract", 2.0, do("exp", right)))
        is_right = do("nonnegative", x)
        is_left = do("subtract", 1.0, is_right)
        return do("add", do("multiply", right, is_right), do("multiply", left, is_left))

    def _sum(self, terms: tuple[Node, ...]) -> Operand:
        # Positive terms lead, so that a minus sign costs a subtraction and not a negation too.
        first, *rest = sorted(terms, key=lambda term: (_coefficient(term) < 0, term.is_constant))
        total = self._term(_coefficient(first), first)
        for term in rest:
            coefficient = _coefficient(term)
            op = "subtract" if coefficient < 0 else "add"
            total = self._do(op, total, self._term(abs(coefficient), term))
        return total

    def _term(self, coefficient: float, term: Node) -> Operand:
        """The term, with this coefficient in place of its own."""
        if term.is_constant:
            return coefficient
        product = self._product(
            dict(split_exponent(f) for f in factors_of(term) if not f.is_constant)
        )
        if coefficient == 1:
            return product
        if coefficient == -1:
            return self._do("negate", product)
        return self._do("multiply", product, coefficient)

    def _product(self, powers: dict[Node, float]) -> Operand:
        for base, exponent in list(powers.items()):
            if base.op == "abs" and exponent > 1 and powers.get(node("sign", *base.args)) == 1:
                # |x|ᵖ sign(x) is x |x|ᵖ⁻¹.
                del powers[node("sign", *base.args)]
                powers[base] -= 1
                powers[base.args[0]] = powers.get(base.args[0], 0.0) + 1
            elif base.op == "max" and base.args[1] is ZERO and exponent > 0:
                # relu(x) is 0 already wherever step(x) is.
                powers.pop(node("step", base.args[0]), None)
        factors = {base: self._power(base, power) for base, power in powers.items() if power}
        product = self._multiply(list(factors.values()))
        growing = [base for base in factors if base.may_overflow and powers[base] > 0]
        growing += [base for base in factors if powers[base] > 8]
        for base, factor in factors.items():
            # In the slope of min(eᵘ, 10) or tanh(eᵘ), 0 times an overflow must be 0.
            if powers[base] > 0 and any(x is not base for x in growing) and _may_saturate(base):
                product = self._do("unless_zero", product, factor)
        return product

    def _multiply(self, values: list[Operand]) -> Operand:
        return reduce(lambda a, b: self._do("multiply", a, b), values[::-1])

    def _power(self, base: Node, exponent: float) -> Operand:
        x = self.value(base)
        if exponent > 0 and base.op in SWITCHES and base.op != "sign":
            return x
        if exponent > 0:
            return self._positive_power(x, exponent)
        if exponent % 1:
            return self._do("reciprocal", self._positive_power(x, -exponent))
        never_zero = base.low > 0 or base.high < 0
        inverse = self._do("divide", 1.0, x) if never_zero else self._do("reciprocal", x)
        return self._positive_power(inverse, -exponent)

    def _positive_power(self, x: Operand, exponent: float) -> Operand:
        """By products and square roots where it can: pow is slow, and wrong for x < 0 in WGSL."""
        if exponent % 0.25:
            return self._do("pow", x, exponent)
        whole, fraction = divmod(exponent, 1)
        parts = []
        square = root = x
        while whole:
            whole, odd = divmod(whole, 2)
            if odd:
                parts.append(square)
            if whole:
                square = self._do("multiply", square, square)
        while fraction:
            root = self._do("sqrt", root)
            odd, fraction = divmod(2 * fraction, 1)
            if odd:
                parts.append(root)
        return self._multiply(parts)


def _may_saturate(x: Node) -> bool:
    return x.is_piecewise or any(part.may_overflow for part in walk(x.args))


def _coefficient(term: Node) -> float:
    first = factors_of(term)[0]
    return first.value if first.is_constant else 1.0
