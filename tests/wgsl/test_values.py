"""Known values, in every language."""

import json
import math
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import erf, expit, log_expit, log_ndtr, ndtr

from wgsl import ObjectiveError, compile_objective
from wgsl.presets import PRESETS

CASES = json.loads(Path(__file__).with_name("expressions.json").read_bytes())
TOLERANCE = {"rtol": 2e-4, "atol": 1e-5}


def log_cosh(u):
    return np.logaddexp(u, -u) - math.log(2)


def mixture(u):
    return np.logaddexp(-(u**2) / 2, -(u**2) / 8)


# Computed as written, each of these overflows float32, or rounds to log 0.
TAILS = {
    "log(cosh(10u))/10": lambda u: log_cosh(10 * u) / 10,
    "log((e^u + e^-u)/2)": log_cosh,
    "log(2cosh(u)^3)": lambda u: math.log(2) + 3 * log_cosh(u),
    "log(1 + exp(u))": lambda u: np.logaddexp(0, u),
    "log(exp(-u^2/2) + exp(-u^2/8))": mixture,
    "log(1 - tanh(u)^2)": lambda u: -2 * log_cosh(u),
    "log(1 + tanh(u))": lambda u: math.log(2) + log_expit(2 * u),
    "log(sigmoid(u)*(1 - sigmoid(u)))": lambda u: log_expit(u) + log_expit(-u),
    "log(1 - 1/(1 + exp(-u)))": lambda u: log_expit(-u),
    "exp(u)/(1 + exp(u))": expit,
    "1/(1 + exp(-3u))": lambda u: expit(3 * u),
    "1/cosh(u)^2": lambda u: np.exp(-2 * log_cosh(u)),
    "sinh(u)/cosh(u)": np.tanh,
    "(exp(u) - exp(-u))/(exp(u) + exp(-u))": np.tanh,
    "cosh(u)*exp(-u^2)": lambda u: np.exp(log_cosh(u) - u**2),
    "min(exp(u), 10)": lambda u: np.minimum(np.exp(u), 10),
    "max(-cosh(u), -9)": lambda u: np.maximum(-np.cosh(u), -9),
    "min(u^20, 2)": lambda u: np.minimum(u**20.0, 2),
    "relu(u) + min(exp(u) - 1, 0)": lambda u: np.where(u > 0, u, np.expm1(u)),
    "[u < 2]*exp(u)": lambda u: (u < 2) * np.exp(u),
    "[exp(u) > 9]": lambda u: 1.0 * (u > 3),
    "tanh(exp(u))": lambda u: np.tanh(np.exp(u)),
    "sigmoid(sinh(u))": lambda u: expit(np.sinh(u)),
    "exp(-exp(u))": lambda u: np.exp(-np.exp(u)),
    "atan(exp(u))": lambda u: np.arctan(np.exp(u)),
    "atan(sinh(u))": lambda u: np.arctan(np.sinh(u)),
    "asinh(exp(u))": lambda u: np.arcsinh(np.exp(u)),
    "erf(exp(u))": lambda u: erf(np.exp(u)),
    "log(1 + erf(u/sqrt(200)))": lambda u: math.log(2) + log_ndtr(u / 10),
}

FUNCTIONS = {
    "erf(u)": erf,
    "gelu(u)": lambda u: u * ndtr(u),
    "silu(u)": lambda u: u * expit(u),
    "atan(u)": np.arctan,
    "asinh(u)": np.arcsinh,
}

AT_ZERO = {
    "-sqrt(abs(u))": (0, 0),
    "abs(u)^0.3": (0, 0),
    "sqrt(relu(u))": (0, 0),
    "u*log(u^2)": (0, None),
    "1/u": (0, 0),
    "u^0 + u^3": (1, 0),
    "sign(u)*abs(u)^1": (0, 1),
    "[u > 0]": (0, 3.989423),
    "[u >= 0]": (1, 3.989423),
    "[0 >= 2u]": (1, -7.978846),
}


def test_the_listed_cases_hold(target):
    cases = CASES["accepted"]
    tables = target([(compile_objective(case["text"]), case["u"]) for case in cases])
    for case, table in zip(cases, tables, strict=True):
        assert_allclose(table[:2], [case["G"], case["dG"]], **TOLERANCE, err_msg=case["text"])
        assert np.isfinite(table[2]).all(), case["text"]


@pytest.mark.parametrize("case", CASES["refused"], ids=lambda case: case["why"])
def test_the_listed_refusals_hold(case):
    with pytest.raises(ObjectiveError):
        compile_objective(case["text"])


def test_far_tails_keep_their_values(target):
    u = np.array([-120, -95, -45, -12, -0.75, 0.25, 12, 45, 95, 120])
    tables = target([(compile_objective(text), u) for text in TAILS])
    for (text, g), table in zip(TAILS.items(), tables, strict=True):
        slope = (g(u + 1e-4) - g(u - 1e-4)) / 2e-4
        assert_allclose(table[:2], [g(u), slope], **TOLERANCE, err_msg=text)
        assert np.isfinite(table[2]).all(), text


def test_special_functions_agree_with_scipy(target):
    right = np.array([1e-3, 0.09, 0.11, 0.5, 1, 1.7, 3, 5, 9, 30, 95, 2e4, 1e6])
    u = np.concatenate([-right, [0], right])
    h = 1e-4 * np.maximum(1, abs(u))
    tables = target([(compile_objective(text), u) for text in FUNCTIONS])
    for (text, g), table in zip(FUNCTIONS.items(), tables, strict=True):
        left, here, ahead = g(u - h), g(u), g(u + h)
        expected = [here, (ahead - left) / (2 * h), (ahead - 2 * here + left) / h**2]
        assert_allclose(table, expected, rtol=2e-4, atol=2e-6, err_msg=text)


def test_single_points_are_finite(target):
    tables = target([(compile_objective(text), [0.0]) for text in AT_ZERO])
    for (text, expected), table in zip(AT_ZERO.items(), tables, strict=True):
        assert np.isfinite(table).all(), text
        for value, wanted in zip(table[:2, 0], expected, strict=True):
            assert wanted is None or value == pytest.approx(wanted, abs=1e-5), text


def test_sines_are_as_exact_on_any_adapter(target):
    u = np.float32([*np.linspace(-60, 60, 241), 1e-4, -2e-3]).astype(float)
    sine, tangent = target([(compile_objective("sin(u)"), u), (compile_objective("tan(u)"), u)])
    assert_allclose(sine, [np.sin(u), np.cos(u), -np.sin(u)], atol=1e-5)
    assert_allclose(tangent[0], np.tan(u), rtol=2e-3)


def test_tanh_keeps_its_digits_on_both_sides_of_its_series(shader_target):
    right = np.float32([*np.geomspace(1e-12, 1e12, 49), *np.linspace(0.1, 0.3, 41)]).astype(float)
    u = np.concatenate([-right, right])
    (table,) = shader_target([(compile_objective("tanh(u)"), u)])
    assert_allclose(table[0], np.tanh(u), rtol=3e-6)


def test_a_faint_softplus_keeps_its_digits(target):
    u = np.array([-60, -20, -9, -4, -3.5, 0])
    [table] = target([(compile_objective("log(softplus(u))"), u)])
    assert_allclose(table[0], np.log(np.logaddexp(0, u)), **TOLERANCE)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("text", ["u", "u^2/2", "exp(u)", "[u > 1]", "1/u", "-log(1+u^2)"])
def test_arrays_are_new_and_like_their_input(text, dtype):
    given = np.array([[-1e3, -1, 0], [0.5, 2, 1e3]], dtype)
    u = given.copy()
    arrays = [u, *compile_objective(text).evaluator(np, 0, 1, 2)(u)]
    assert (u == given).all()
    for index, array in enumerate(arrays):
        assert (array.shape, array.dtype) == (u.shape, dtype)
        assert not any(np.shares_memory(array, other) for other in arrays[:index])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-log(cosh(u))", "tanh negative multiply subtract"),
        ("u^4/4", "multiply multiply multiply"),
        ("abs(u)^2.5", "absolute sqrt multiply multiply multiply"),
        ("relu(u)^2", "maximum multiply greater multiply"),
        ("sign(u)*abs(u)^2", "absolute multiply sign multiply"),
    ],
)
def test_derivatives_cost_what_they_would_by_hand(text, expected):
    calls = []

    class Counted(np.ndarray):
        def __array_ufunc__(self, ufunc, method, *inputs, out=None):
            calls.append(ufunc.__name__)
            return ufunc(*map(np.asarray, inputs)).view(Counted)

    compile_objective(text).evaluator(np, 1, 2)(np.ones(3).view(Counted))
    assert calls == expected.split()


def test_presets_compile_without_a_warning():
    assert [compile_objective(preset.text).warnings for preset in PRESETS] == [()] * len(PRESETS)


def test_an_objective_survives_pickling():
    objective = compile_objective(" abs(u)^3 ")
    copy = pickle.loads(pickle.dumps(objective))
    assert {objective: 1}[copy] == 1
    assert copy.wgsl == objective.wgsl


def test_the_compiler_needs_only_the_standard_library_and_no_history():
    text = "u*tanh(u) + abs(u - 1)*exp(-u^2)*sin(u)"
    script = f"import wgsl.describe; print(wgsl.compile_objective({text!r}).wgsl, end='')"
    root = Path(__file__).parents[2]
    printed = subprocess.check_output([sys.executable, "-S", "-c", script], cwd=root, text=True)
    assert printed == compile_objective(text).wgsl
