"""No text is skipped or regrouped silently: each notation keeps an expression's value."""

import random
import re

import numpy as np
import pytest

from wgsl import ObjectiveError, compile_objective

U = np.array([-1.9, -0.8, -0.3, 0.45, 1.1, 1.7])

# A meaning, and the ways in which it is written. <A> is A in any kind of brackets.
FORMS = [
    (lambda a, b: a + b, ["A + B", "A+B", "A \\, + B"]),
    (lambda a, b: a - b, ["A - <B>", "A − <B>"]),
    (lambda a, b: a * b, ["<A>*<B>", "<A><B>", "<A> \\cdot <B>", "<A>.*<B>"]),
    (lambda a, b: -(a**2), ["-<A>^2", "-<A>²", "-<A>**2", "-np.square(A)", "-<A>^{2}"]),
    (lambda a, b: a / 2, ["\\frac12<A>", "\\frac{A}2", "\\tfrac1{2} <A>", "½<A>", "<A>/2"]),
    (lambda a, b: a / (3 + b**2), ["\\frac{A}{3+<B>^2}", "<A>/(3+<B>^2)", "<A>÷(3+<B>²)"]),
    (lambda a, b: np.maximum(a, b), ["max(A,B)", "Max[A,B]", "\\max\\{A, B\\}"]),
    (lambda a, b: np.maximum(a, 0), ["\\mathrm{ReLU}<A>", "F.relu(A)", "Max[A,0]"]),
    (lambda a, b: 1 / np.cosh(a), ["\\operatorname{sech}<A>", "\\text{sech}<A>", "1/Cosh[A]"]),
    (lambda a, b: np.sin(a) ** 2, ["\\sin^2<A>", "sin²<A>", "Sin[A]^2", "\\sin^{2}<A>"]),
    (lambda a, b: np.cbrt(a), ["\\sqrt[3]{A}", "√[3](A)"]),
    (lambda a, b: (1 + a**2) ** 0.25, ["\\sqrt[4]{1+<A>^2}", "pow(1+<A>^2, 0.25)"]),
    (lambda a, b: 2**0.5 * a, ["Sqrt[2]<A>", "\\sqrt{2}<A>", "√2*<A>"]),
    (
        lambda a, b: np.log2(1 + a**2),
        ["\\log_2(1+<A>^2)", "Log[2,1+<A>^2]", "log(1+<A>^2, 2)", "log₂[1+<A>²]", "log2(1+<A>^2)"],
    ),
]
# These may be refused. If they are read, or a text is suggested for them, it is with this meaning.
DOUBTFUL = [
    (lambda a, b: np.log2(1 + a**2), ["log(1+<A>^2,2)", "log(2,1+<A>^2)"]),
    (lambda a, b: np.maximum(np.maximum(a, 1), 2), ["max(A,1,2)"]),
    (lambda a, b: (1 + a**2) ** 0.25, ["sqrt[4](1+<A>^2)", "∜(1+<A>^2)"]),
    (lambda a, b: a**6, ["<A>.^2.^3", "<A>²^3"]),
    (lambda a, b: 3 * (a + b), ["3$A+B$", "\\(A+B\\)*3", "3`A+B`"]),
    (lambda a, b: 2.5 * a, ["2\\frac12<A>", "2½<A>"]),
    (lambda a, b: np.logaddexp(a, -a), ["\\log 2\\cosh<A>"]),
    (lambda a, b: a / 2, ["0,5*<A>", "<A>*0,5"]),
]
BRACKETS = [
    *("(A)", "[A]", "{A}", "\\left(A\\right)", "\\bigl(A\\bigr)", "\\Big[A\\Big]"),
    "\\left\\{A\\right\\}",
]
WHOLES = ["A", "$A$", "\\(A\\)", "\\[A\\]", "G(u) = A", "`A`", '"A"', "A  # 1 + 1", "lambda u: A"]


def written(draw, forms, depth):
    """A text and its values."""
    if depth == 0:
        return draw.choice([("u", U), ("0.7u", 0.7 * U), ("u-1", U - 1), ("u^3", U**3)])
    meaning, spellings = draw.choice(forms)
    parts = {name: written(draw, forms, draw.randrange(depth)) for name in "AB"}

    def fill(match):
        text = parts[match[0].strip("<>")][0]
        return draw.choice(BRACKETS).replace("A", text) if "<" in match[0] else text

    text = re.sub(r"<[AB]>|[AB]", fill, draw.choice(spellings))
    return text, meaning(parts["A"][1], parts["B"][1])


def values(text):
    return compile_objective(text).evaluator(np, 0)(U)[0]


def cases(seed, forms, count):
    draw = random.Random(seed)
    for _ in range(count):
        text, expected = written(draw, forms, 3)
        yield draw.choice(WHOLES).replace("A", text), expected


def test_every_notation_is_read_with_its_meaning():
    for text, expected in cases(0, FORMS, 500):
        try:
            found = values(text)
        except ObjectiveError as error:
            found = error.message
        if isinstance(found, str):
            assert re.search("nothing to climb|overflows", found), text
        else:
            assert found == pytest.approx(expected, rel=1e-6, abs=1e-5), text


def test_a_doubtful_text_is_refused_or_keeps_its_meaning():
    suggested = 0
    for text, expected in cases(1, FORMS + 2 * DOUBTFUL, 600):
        try:
            found = values(text)
        except ObjectiveError as error:
            if not error.suggestion:
                continue
            found, suggested = values(error.suggestion), suggested + 1
        assert found == pytest.approx(expected, rel=1e-6, abs=1e-5), text
    assert suggested > 10


def test_no_place_in_a_text_is_passed_over():
    """Wherever it is put, but for a comment, a name that has no meaning is noticed."""
    for text, _ in cases(2, FORMS, 60):
        for place in range(len(text.partition("#")[0]) + 1):
            with pytest.raises(ObjectiveError):
                compile_objective(f"{text[:place]} zzz {text[place:]}")
