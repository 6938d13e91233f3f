"""Random expressions against an independent evaluation, and random text against the parser."""

import random
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy.special import erf, expit, ndtr

from wgsl import ObjectiveError, compile_objective
from wgsl.describe import describe
from wgsl.functions import FUNCTIONS

SMOOTH = [
    *("(A + B)", "(A - B)", "(A*B)", "(-A)", "(A/(1 + B**2))", "(A/cosh(B))", "(A**2)", "(A**3)"),
    *("sin(A)", "cos(A)", "tan(sin(A))", "tanh(A)", "sinh(A)", "cosh(A)", "exp(A)", "(2**A)"),
    *("log(cosh(A))", "log(1 + A**2)", "log(exp(A) + exp(B))", "softplus(A)", "sqrt(2 + sin(A))"),
    *("erf(A)", "gelu(A)", "silu(A)", "atan(A)", "asinh(A)"),
    *("(exp(A)/(1 + exp(B)))", "((2 + cos(A))**B)", "((1 + A**2)**-1.3)"),
]
KINKED = ["abs(A)", "relu(A)", "max(A, B)", "min(A, B)", "(sign(A)*B)", "(abs(A)**1.7)"]
KINKED += ["(relu(A)**2.5)", "sqrt(abs(A))", "(sign(A)*abs(A)**1.25)", "(A*abs(A))"]
KINKED += ["sqrt(A**2)", "((A**2*B**4)**0.75)", "(sign(A)**2*B)", "log(1 + abs(A**3))"]
INDICATORS = ["[A > B]", "(A*[B <= 0.3])"]
NUMPY = {
    **{name: getattr(np, name) for name in FUNCTIONS if hasattr(np, name)},
    "atan": np.arctan,
    "asinh": np.arcsinh,
    "erf": erf,
    "gelu": lambda x: x * ndtr(x),
    "silu": lambda x: x * expit(x),
    "max": np.maximum,
    "min": np.minimum,
    "relu": lambda x: np.maximum(x, 0),
    "softplus": lambda x: np.logaddexp(0, x),
}
U = np.float32(np.random.default_rng(0).uniform(-3, 3, 24)).astype(float)


def expression(draw, forms, depth):
    if depth == 0:
        return draw.choice(["u", "u", "u", "(u - 0.4)", "(0.5*u)", "0.7", "2.0"])
    a, b = (expression(draw, forms, draw.randrange(depth // 2, depth)) for _ in "ab")
    return draw.choice(forms).replace("A", a).replace("B", b)


def objectives(seed, forms, count):
    """Those that compile and stay of modest size, where float32 and differences mean something."""
    draw = random.Random(seed)
    found = []
    while len(found) < count:
        try:
            objective = compile_objective(expression(draw, forms, 3))
        except ObjectiveError as error:
            if "undefined" in error.message:
                raise
            continue
        if abs(np.array(objective.evaluator(np, 0, 1, 2)(U))).max() < 1e3:
            found.append(objective)
    return found


def by_numpy(text, u):
    """The test's own expressions are also Python."""
    with np.errstate(all="ignore"):
        return eval(text.replace("[", "(1.0*(").replace("]", "))"), NUMPY | {"u": u})


def assert_is_slope(slope, function, text):
    left, here, right = (function(U + step) for step in (-1e-6, 0, 1e-6))
    backward, forward = (here - left) / 1e-6, (right - here) / 1e-6
    allowed = 1e-5 * (1 + abs(slope)) + abs(forward - backward)
    assert (abs(slope - (forward + backward) / 2) <= allowed).all(), text


def test_simplifying_keeps_the_value():
    for objective in objectives(1, SMOOTH + 2 * KINKED + INDICATORS, 300):
        [value] = objective.evaluator(np, 0)(U)
        expected = by_numpy(objective.text, U)
        assert value == pytest.approx(expected, rel=1e-6, abs=1e-6), objective.text


def test_the_first_derivative_agrees_with_differences():
    for objective in objectives(2, SMOOTH + 2 * KINKED, 300):
        text = objective.text
        assert_is_slope(objective.evaluator(np, 1)(U)[0], lambda u, t=text: by_numpy(t, u), text)


def test_the_second_derivative_agrees_with_differences():
    for objective in objectives(3, SMOOTH, 200):
        slope, [curvature] = objective.evaluator(np, 1), objective.evaluator(np, 2)(U)
        assert_is_slope(curvature, lambda u, f=slope: f(u)[0], objective.text)


def test_every_language_agrees_with_float64(target):
    chosen = objectives(4, SMOOTH + KINKED + INDICATORS, 80)
    for objective, table in zip(chosen, target([(o, U) for o in chosen]), strict=True):
        exact, *nearby = (
            np.array(objective.evaluator(np, 0, 1, 2)(U + step)) for step in (0, -1e-5, 1e-5)
        )
        # Rounding acts like a small change in u.
        allowed = 2e-4 * (1 + abs(exact)) + abs(nearby - exact).max(axis=0)
        assert (abs(table - exact) <= allowed).all(), objective.text


PIECES = [
    *"uuuu()()[]{}||+-*/^<>=,.;:#$\\'\" \n0129eEπ²⁻⁽⁾ᵘ·−×≤½√İßﬁ٣\0\u200b\ud800😀",
    *FUNCTIONS,
    *("**", "1e38", "1e-38", "0.5", "np.", "\\frac", "pow", "log1p", "square", "mean", "G(u)="),
    *(" where a=", "a", "α", "\\sqrt[", "log_", "log₂", "\\text{", "\\(", "E[", "Log[", "\\{"),
]


def mangled(draw):
    if draw.random() < 0.4:
        return "".join(draw.choices(PIECES, k=draw.randrange(1, 9)))
    text = expression(draw, SMOOTH + KINKED + INDICATORS, 2)
    for _ in range(draw.randrange(1, 3)):
        at = draw.randrange(len(text) + 1)
        text = text[:at] + draw.choice(PIECES) + text[at + draw.randrange(3) :]
    return text


def outcome(text):
    try:
        return compile_objective(text)
    except ObjectiveError as error:
        return error


def test_any_text_compiles_or_is_cleanly_refused():
    draw = random.Random(5)
    compiled = 0
    for text in (mangled(draw) for _ in range(8000)):
        result = outcome(text)
        if isinstance(result, ObjectiveError):
            assert 0 <= result.span[0] <= result.span[1] <= len(text), text
            assert str(result).isprintable(), text
            assert not isinstance(result.suggestion and outcome(result.suggestion), Exception), text
        else:
            compiled += 1
            assert ElementTree.fromstring(result.mathml).tag == "math", text
            assert describe(text)["steerable"]["wgsl"].isascii(), text
    assert compiled > 150
