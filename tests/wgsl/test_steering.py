"""Named parameters: the text with its values written in, and one shader for all of them."""

import random
import re
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from wgsl import ObjectiveError, compile_objective
from wgsl.sliders import sliders
from wgsl.steering import steerable

U = np.array([-95, -12, -3.3, -1.2, -0.35, -0.04, 0, 0.06, 0.43, 1.04, 1.3, 2.7, 12, 95])
VALUES = [-2, -1, -0.5, 0, 0.3, 0.5, 1, 1.5, 2, 2.5, 3, 4]
ONE_SHADER = [
    *("abs(u)^a", "u^a", "relu(u - 1)^a", "relu(u - a)^1.5", "sign(u)*abs(u)^a", "(1 + u^2)^a"),
    *("-log(cosh(a*u))/a", "exp(-a^2*u^2/2)", "[abs(u) > a]", "min(abs(u), a)", "u^3 + a*u^4"),
    *("log(cosh(u)^a)", "u*sigmoid(a*u)"),
]
# The forms of these that stay within float32 need a > 0.
WHILE_POSITIVE = ["log(a*exp(-u^2/2) + exp(-u^2/8))", "log(cosh(u) + a)"]


def at_each_value(text):
    for value in (value for value in VALUES if text in ONE_SHADER or value > 0):
        try:
            yield compile_objective(f"{text} where a={value}")
        except ObjectiveError:
            continue


def outcome(text):
    try:
        objective = compile_objective(text)
    except ObjectiveError:
        return None
    return objective.wgsl, objective.javascript, objective.warnings


def shader(objective):
    """The steerable form with a stand-in for its buffer."""
    wgsl, values = steerable(objective)
    listed = ", ".join(f"{value:.9e}" for value in [*values, 0])
    buffer = f"var<private> values = array<f32, {len(values) + 1}>({listed});"
    return SimpleNamespace(
        wgsl=f"{wgsl}{buffer} fn parameter(i: u32) -> f32 {{ return values[i]; }}"
    )


@pytest.mark.parametrize("text", ONE_SHADER + WHILE_POSITIVE)
def test_a_parameter_is_its_value_written_in(text):
    for value in VALUES:
        written = re.sub(r"\ba\b", f"({value})", text)
        assert outcome(f"{text} where a={value}") == outcome(written)


@pytest.mark.parametrize("text", ONE_SHADER + WHILE_POSITIVE)
def test_values_do_not_change_the_shader(text):
    forms = list(map(steerable, at_each_value(text)))
    assert all(form.values for form in forms)
    assert len({form.wgsl for form in forms}) == 1


def test_the_steerable_shader_is_right_at_every_value(shader_target):
    chosen = [
        objective for text in ONE_SHADER + WHILE_POSITIVE for objective in at_each_value(text)
    ]
    tables = shader_target([(shader(objective), U) for objective in chosen])
    for objective, table in zip(chosen, tables, strict=True):
        exact = objective.evaluator(np, 0, 1, 2)(U)
        assert_allclose(table, exact, rtol=3e-4, atol=1e-4, err_msg=objective.text)


def test_a_general_form_that_would_be_wrong_is_not_used():
    objective = compile_objective("sign(a*u)^2*u^4 + u^3 where a=0")
    assert steerable(objective) == (objective.wgsl, [])


def test_parameters_may_stand_anywhere():
    draw = random.Random(0)
    forms = ["(A+B)", "(A*B)", "abs(A)^(B)", "max(A,B)", "[A>B]", "tanh(A)", "(A/B)", "log(A)"]
    general = 0
    for _ in range(300):
        text = "A+a*b*u^3"
        for choices in (forms, forms, "uab"):
            text = re.sub("[AB]", lambda _, among=choices: draw.choice(among), text)
        text += f" where a={draw.choice(VALUES)}, b={draw.choice(VALUES)}"
        assert "".join(sliders(text)["pieces"]) == text
        if outcome(text):
            general += bool(steerable(compile_objective(text)).values)
    assert general > 100


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("abs(u)^a where a=2.5", (0, 5, 0.05)),
        ("u^a where a=2.5", (0, 5, 1)),
        ("relu(u - t) where t=0", (-5, 5, 0.05)),
        ("tanh(k*u) where k=20", (-50, 50, 0.5)),
        ("u^3 + c*u^4 where c=0.002", (-0.005, 0.005, 0.00005)),
    ],
)
def test_a_slider_has_a_range_that_suits_its_parameter(text, expected):
    [slider] = sliders(text)["parameters"]
    assert (slider["min"], slider["max"], slider["step"]) == expected
