"""Rewrites an expression so that float32 does not overflow on the way to a modest result.

exp and cosh overflow from 89. Under a logarithm, in a ratio or under a root, they are therefore
handled as their logarithms: log(cosh u) never forms cosh u, nor does eᵘ/(1 + eᵘ) form eᵘ.
"""

from functools import reduce

from wgsl.algebra import add, call, multiply, rebuild, scale, split_coefficient, subtract
from wgsl.tree import ZERO, Node, constant, factors_of, split_exponent, terms_of, walk

_STEEP = constant(1e9)


def stable(root: Node) -> Node:
    done: dict[Node, Node] = {}
    for x in walk([root]):
        done[x] = _rewritten(rebuild(x, [done[arg] for arg in x.args]))
    return done[root]


def logarithm(x: Node) -> Node | None:
    """A stable form of log x, or None if x cannot be seen to be positive for every u."""
    match x.op:
        case "exp":
            return x.args[0]
        case "cosh":
            return call("logcosh", *x.args)
        case "sigmoid":
            return _log_sigmoid(*x.args)
        case "power" if base := logarithm(x.args[0]):
            return scale(x.args[1].value, base)
        case "raise" if base := logarithm(x.args[0]):
            return multiply(x.args[1], base)
        case "parameter" if x.value > 0:
            return call("log", x)
        case "product" if logs := _logarithms(list(x.args)):
            return add(*logs)
        case "sum" if complement := _log_of_complement(x):
            return complement
        case "sum" if _is_exponential(x):
            parts = [term for term in x.args if _is_exponential(term)]
            rest = subtract(x, add(*parts))
            if logs := _logarithms(parts if rest is ZERO else [*parts, rest]):
                return reduce(lambda a, b: call("logaddexp", a, b), logs)
    return call("log", x) if x.low > 0 else None


def _rewritten(x: Node) -> Node:
    match x.op:
        case "log":
            logs, rest = _split_positive(factors_of(x.args[0]))
            return add(*logs, call("log", multiply(*rest)))
        case "power" if x.args[1].value < 1 and _is_exponential(x) and (log := logarithm(x)):
            return _exp(log)
        case "raise" if _is_exponential(x.args[0]) and (log := logarithm(x)):
            return _exp(log)
        case "atan" if x.args[0].may_overflow:
            # Past this, atan is ±π/2 in float32, and the square in its slope would overflow.
            return call("atan", call("max", call("min", x.args[0], _STEEP), scale(-1, _STEEP)))
        case "asinh" if x.args[0].may_overflow and (log := logarithm(x.args[0])):
            return call("logaddexp", log, scale(0.5, call("logaddexp", scale(2, log), ZERO)))
        case "product":
            return _balanced(x)
    return x


def _balanced(product: Node) -> Node:
    """Lets a factor that decays meet the factors that grow before either is computed."""
    factors = factors_of(product)
    exponential = tuple(filter(_is_exponential, factors))
    if len(exponential) < 2 or not any(f.op in ("exp", "sigmoid") for f in exponential):
        return product
    logs, rest = _split_positive(exponential)
    others = [factor for factor in factors if factor not in exponential]
    merged = _exp(add(*logs))
    if len(rest) == 1 and rest[0].op == "sum":
        return multiply(*others, add(*(_balanced(multiply(merged, t)) for t in rest[0].args)))
    return multiply(*others, merged, *rest)


def _exp(x: Node) -> Node:
    for term in terms_of(x):
        coefficient, softmax = split_coefficient(term)
        if coefficient == -1 and softmax.op == "logaddexp":
            for a, b in (softmax.args, softmax.args[::-1]):
                if add(x, softmax) is a:
                    return call("sigmoid", subtract(a, b))
    return call("exp", x)


def _log_sigmoid(x: Node) -> Node:
    return scale(-1, call("logaddexp", scale(-1, x), ZERO))


def _log_of_complement(x: Node) -> Node | None:
    """1 − tanh², 1 ± tanh and 1 − sigmoid are positive, but round to 0 in their tails."""
    size = x.args[0].value if x.args[0].is_constant else 0
    coefficient, rest = split_coefficient(x.args[1])
    if len(x.args) > 2 or size <= 0 or abs(coefficient) != size:
        return None
    function, exponent = split_exponent(rest)
    match function.op, exponent, coefficient / size:
        case "tanh", 2, -1:
            log = scale(-2, call("logcosh", *function.args))
        case "tanh", 1, sign:
            log, size = _log_sigmoid(scale(2 * sign, *function.args)), 2 * size
        case "sigmoid", 1, -1:
            log = _log_sigmoid(scale(-1, *function.args))
        case _:
            return None
    return add(log, call("log", constant(size)))


def _is_exponential(x: Node) -> bool:
    if x.op in ("sum", "product", "power"):
        return any(map(_is_exponential, x.args))
    return x.op in ("exp", "cosh", "sigmoid")


def _split_positive(parts: tuple[Node, ...]) -> tuple[list[Node], list[Node]]:
    """The logarithms of the parts that are positive, and the other parts."""
    logs = [logarithm(part) for part in parts]
    rest = [part for part, log in zip(parts, logs, strict=True) if log is None]
    return [log for log in logs if log], rest


def _logarithms(parts: list[Node]) -> list[Node] | None:
    logs, rest = _split_positive(tuple(parts))
    return None if rest else logs
