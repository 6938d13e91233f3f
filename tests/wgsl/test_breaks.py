"""G″ where G′ jumps or has a cusp."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import norm

from gaborlab.methods import configure
from gaborlab.training.driver import train_on
from wgsl import compile_objective

U = np.linspace(-4, 4, 80_001) + 3e-5


def orders(text):
    return compile_objective(text).evaluator(np, 0, 1, 2)(U)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-abs(u)", -2 * norm.pdf(U, 0, 0.1)),
        ("relu(3u - 1)", 3 * norm.pdf(U, 1 / 3, 0.1)),
        ("max(u, 0.5) - min(u, -1)", norm.pdf(U, 0.5, 0.1) + norm.pdf(U, -1, 0.1)),
        ("abs(u)^3/3", 2 * abs(U)),
        ("relu(u)^2", 2.0 * (U > 0)),
        ("relu(u^3)", 6 * np.maximum(U, 0)),
        ("sign(u)*abs(u)^2", 2 * np.sign(U)),
        ("abs(u)^2.5", 3.75 * abs(U) ** 0.5),
        ("u*abs(tanh(u))*sign(u) - u*tanh(u) + u^3", 6 * U),
    ],
)
def test_only_a_true_jump_becomes_a_bump(text, expected):
    assert_allclose(orders(text)[2], expected, rtol=1e-6, atol=1e-9)


@pytest.mark.parametrize(
    "text",
    [
        "-log(1 + abs(u))",
        "relu(abs(u) - 3)",
        "relu(relu(u))",
        "abs(sin(2u))",
        "min(u^2, 4)",
        "u^2*[u < 1]",
        "[1 < abs(u) < 2]",
        "-sqrt(abs(u))",
        "abs(u)^1.01",
        "relu(u - 1)^1.5",
        "sign(u)*abs(u)^1.5",
        "sqrt(abs(u)) + abs(u - 0.05) + abs(u - 0.15)^0.7",
    ],
)
def test_the_second_derivative_accounts_for_all_of_the_first(text):
    _, slope, curvature = orders(text)
    assert np.trapezoid(curvature, U) == pytest.approx(slope[-1] - slope[0], abs=5e-3)


@pytest.mark.parametrize("text", ["-abs(u)", "-sqrt(abs(u))", "-abs(u)^1.05"])
def test_a_fixed_point_method_finds_sparse_sources_with_a_kinked_objective(text):
    z = np.random.default_rng(0).laplace(scale=0.5**0.5, size=(20_000, 4)).astype(np.float32)
    method = configure("fastica", {"dims": 4, "patches": len(z), "steps": 30, "contrast": text})
    units = train_on(method, z).units[-1]
    assert abs(units).max(axis=1).min() > 0.99
