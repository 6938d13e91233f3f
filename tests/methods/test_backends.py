"""NumPy, JAX and WebGPU, one thread and many, alone and stacked: the same run."""

import numpy as np
import pytest

from gaborlab.backends import open_backend
from gaborlab.backends.pallas_kernels import Kernels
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


@pytest.mark.parametrize("backend", ["numpy", "jax"])
def test_steps_after_the_last_activation_are_counted_and_change_nothing(z, backend):
    run = train_on(
        configure("agf-residual", {"units": 3, "interval": 5, "steps": 40}, 6), z, backend
    )
    assert run.steps.tolist() == list(range(1, 41))
    assert sorted(run.per_unit["activated_at"]) == [5, 10, 15]
    assert (run.units[14:] == run.units[-1]).all()
    assert (run.units[13] != run.units[-1]).any()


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


@pytest.fixture
def fused(monkeypatch):
    """JAX with its kernels for NVIDIA GPUs, interpreted on the CPU."""
    backend = open_backend("jax")
    backend._kernels = Kernels(cores=3, interpret=True)
    monkeypatch.setattr("gaborlab.training.choice.open_backend", lambda *_: backend)
    return backend


@pytest.mark.parametrize(
    ("rows", "dims", "units", "scale"), [(64, 5, 3, "1e-12"), (1003, 90, 70, "1e12")]
)
def test_the_fused_kernel_agrees_at_any_size_and_scale(fused, rows, dims, units, scale):
    rng, plain = np.random.default_rng(0), open_backend("numpy")
    z, residual = rng.laplace(size=(2, rows, dims)).astype(np.float32)
    w, outputs = rng.normal(size=(2, units, dims)).astype(np.float32) / dims**0.5
    for orders, beside in [
        ((1, 2), {}),
        ((0,), {"target": residual[:, :1]}),
        ((1,), {"gate": (1e6 * outputs, residual)}),
    ]:
        ours, expected = (
            backend.response_means(f"{scale} * (u + 0.5)^4", w, z, *orders, **beside)
            for backend in (fused, plain)
        )
        for first, second in zip(ours, expected, strict=True):
            np.testing.assert_allclose(first, second, atol=5e-3 * np.abs(second).max())


@pytest.mark.parametrize(("units", "dims"), [(3, 5), (70, 90)])
def test_the_fused_orthonormalisation_is_the_polar_factor(fused, units, dims):
    rows = 100 * np.random.default_rng(0).normal(size=(units, dims)).astype(np.float32)
    left, _, right = np.linalg.svd(rows, full_matrices=False)
    found = np.asarray(fused.orthonormalise(rows))
    np.testing.assert_allclose(found, left @ right, atol=1e-3)
    np.testing.assert_allclose(found @ found.T, np.eye(units), atol=2e-6)
    assert np.isnan(fused.orthonormalise(rows * np.inf)).all()


@pytest.mark.parametrize("name", ["fastica", "agf-residual"])
def test_runs_on_the_fused_kernels_agree(z, name, request):
    method = configure(name, dict(CASES)[name], 6)
    expected = train_on(method, z)
    request.getfixturevalue("fused")
    assert_same(train_on(method, z, "jax"), expected, 1e-2)
