"""NumPy, JAX and WebGPU, one thread and many, alone and stacked: the same run."""

import numpy as np
import pytest

from gaborlab.backends import open_backend
from gaborlab.data.patches import row_grid
from gaborlab.methods import METHODS, PLANS, configure
from gaborlab.training.driver import train_on, train_together

CASES = [
    ("sparsenet", {"steps": 10, "inference_steps": 10}),
    ("sparsenet", {"steps": 10, "inference_steps": 10, "homeostasis": True, "anneal": True}),
    ("fastica", {"steps": 6}),
    ("pursuit", {"steps": 3}),
    ("hebbian", {"steps": 30, "batch": 200}),
    ("hebbian", {"steps": 30, "batch": 200, "rate": "auto"}),
    ("infomax", {"steps": 30, "extended": False}),
    ("infomax", {"steps": 30, "anneal": True}),
    ("agf", {"steps": 80, "units": 5, "sequential": True, "interval": 4, "nonlinearity": "relu"}),
    ("agf-residual", {"steps": 20, "units": 5, "interval": 5, "joint": 2}),
    ("agf-iterated", {"steps": 4, "units": 3, "starts": 2}),
    ("gradient-pursuit", {"steps": 10}),
    ("gradient-pursuit", {"steps": 4, "rate": "auto"}),
]


def data_for(name, z):
    return row_grid(z / 3) if name == "sparsenet" else z


def assert_same(first, second, tolerance):
    np.testing.assert_array_equal(first.steps, second.steps)
    assert (first.diverged_at, first.converged) == (second.diverged_at, second.converged)
    np.testing.assert_allclose(first.units, second.units, atol=tolerance)
    for ours, theirs in [(first.curves, second.curves), (first.per_unit, second.per_unit)]:
        assert list(ours) == list(theirs)
        for name in ours:
            np.testing.assert_allclose(ours[name], theirs[name], rtol=tolerance, atol=tolerance)


def test_every_method_has_a_case():
    assert {name for name, _ in CASES} == set(METHODS)


@pytest.mark.parametrize(("name", "knobs"), CASES)
def test_jax_agrees_with_numpy(z, name, knobs):
    method, data = configure(name, knobs, 6), data_for(name, z)
    expected = train_on(method, data)
    assert expected.units.dtype == np.float32
    assert_same(train_on(method, data, "jax"), expected, 2e-3)


SHORT_RUNS = {
    "sparsenet": {"steps": 10, "inference_steps": 10},
    "fastica": {"steps": 6},
    "pursuit": {"steps": 3},
    "hebbian": {"steps": 30, "batch": 200},
    "infomax": {"steps": 30, "extended": False},
    "agf": {"steps": 20, "units": 5},
    "gradient-pursuit": {"steps": 30},
}


@pytest.mark.parametrize("name", PLANS)
def test_webgpu_agrees_with_numpy(z, name):
    method, data = configure(name, SHORT_RUNS[name], 6), data_for(name, z)
    trained = train_on(method, data, "webgpu")
    assert trained.backend == "webgpu"
    assert_same(trained, train_on(method, data), 2e-3)


@pytest.mark.parametrize(
    ("name", "knobs"),
    [
        ("infomax", {"rate": 0.5, "contrast": "u^2/1000 + cos(u)/1000", "steps": 2000}),
        ("gradient-pursuit", {"contrast": "1e30*u^4"}),
        ("fastica", {"contrast": "1e30*u^4"}),
    ],
)
def test_webgpu_diverges_where_numpy_does(z, name, knobs):
    method = configure(name, knobs, 6)
    trained, expected = (train_on(method, z, backend) for backend in ("webgpu", "numpy"))
    assert trained.diverged_at == expected.diverged_at is not None
    assert trained.steps[-1] == expected.steps[-1]
    assert np.isfinite(trained.units).all()


@pytest.mark.parametrize(
    ("name", "variants"),
    [
        (
            "gradient-pursuit",
            [
                {"steps": 5},
                {"steps": 12, "contrast": "abs3", "rate": 1},
                {"steps": 9, "contrast": "exp(2*u^2)"},
            ],
        ),
        ("sparsenet", [{"steps": 5, "seed": seed, "rate": 1 / seed} for seed in (1, 2)]),
    ],
)
def test_stacked_runs_are_the_runs_that_they_would_be_alone(z, name, variants):
    methods, data = [configure(name, knobs, 6) for knobs in variants], data_for(name, z)
    together = train_together(methods, data, "jax")
    for method, stacked in zip(methods, together, strict=True):
        alone = train_on(method, data)
        if alone.diverged_at is None:
            assert_same(stacked, alone, 2e-3)
        assert stacked.diverged_at == alone.diverged_at


@pytest.mark.parametrize("rows", [5000, 5003])
def test_jax_sums_every_row_of_data_that_it_splits_into_blocks(rows):
    values = np.arange(rows, dtype=np.float32)[:, None] ** np.float32([0, 1])
    (mean,) = open_backend("jax").patch_mean(lambda block: (block.sum(axis=0),), values)
    np.testing.assert_allclose(mean, [1, (rows - 1) / 2], rtol=1e-6)


def test_dropping_the_found_directions_from_the_data_does_not_change_pursuit():
    rng = np.random.default_rng(0)
    rotation = np.linalg.qr(rng.standard_normal((20, 20)))[0]
    z = (rng.laplace(size=(20_000, 20)) @ rotation / 2**0.5).astype(np.float32)
    method = configure("pursuit", {"steps": 3}, 20)
    # Only NumPy drops them.
    assert_same(train_on(method, z), train_on(method, z, "jax"), 2e-3)


def test_the_number_of_threads_does_not_change_a_bit():
    z = np.random.default_rng(0).laplace(size=(60_000, 24)).astype(np.float32) / 2**0.5
    method = configure("fastica", {"steps": 3}, 24)
    one, three = (train_together([method], z, "numpy", threads=n)[0] for n in (1, 3))
    np.testing.assert_array_equal(one.units, three.units)
