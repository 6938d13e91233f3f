"""Checkpoints, signs, divergence and convergence."""

import tracemalloc
from types import SimpleNamespace

import numpy as np
import psutil
import pytest

import gaborlab
from gaborlab.methods import METHODS, configure
from gaborlab.store import encode
from gaborlab.training import checkpoints
from gaborlab.training.driver import train_on
from gaborlab.training.job import Job, execute
from gaborlab.training.preparation import Preparer


@pytest.mark.parametrize("length", [1, 7, 100, 101, 500, 20_000, 5_000_000])
def test_checkpoints_are_distinct_and_span_the_run_whether_or_not_its_length_was_known(length):
    known = checkpoints.log_spaced(length)
    seen = checkpoints.candidates(10**7)
    chosen = checkpoints.choose(np.append(seen[seen < length], length))
    for steps in (known, chosen):
        assert len(steps) == min(length, 100)
        assert (steps[0], steps[-1]) == (1, length)
        assert (np.diff(steps) > 0).all()
    np.testing.assert_allclose(chosen, known, rtol=0.03)
    ratios = known[1:] / known[:-1]
    np.testing.assert_allclose(ratios[known[1:] > 200], ratios[-1:].sum(), rtol=0.01)


def test_fastica_units_do_not_flip_between_checkpoints(z):
    # With this sign of the contrast, each iteration negates every unit.
    units = train_on(configure("fastica", {"steps": 30, "contrast": "log(cosh(u))"}, 6), z).units
    assert (units[-5:] * units[-1]).sum(axis=-1).min() > 0.9


def test_a_deflation_run_ends_when_its_last_unit_does_and_reports_progress(z):
    shares = []
    training = train_on(configure("gradient-pursuit", {}, 6), z, progress=shares.append)
    iterations = training.per_unit["iterations"]
    assert training.converged
    assert training.steps[-1] == iterations.sum()
    assert iterations[-1] == 1
    assert len(training.steps) == 100
    assert not training.units[0, 1:].any()
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_units_that_run_out_of_steps_are_not_called_converged(mixture):
    with pytest.warns(RuntimeWarning, match="5 of 6 units ran out of steps"):
        trained = gaborlab.train("gradient-pursuit", mixture[0], steps=3)
    assert trained.converged is False
    assert trained.per_unit["converged"].tolist() == [False] * 5 + [True]


@pytest.mark.parametrize("backend", ["numpy", "jax"])
def test_divergence_is_reported_at_its_step_and_keeps_the_step_before(mixture, backend):
    knobs = {"backend": backend, "rate": 0.02, "contrast": "u^2/1000 + cos(u)/1000"}
    with pytest.warns(RuntimeWarning, match="diverged at step"):
        trained = gaborlab.train("infomax", mixture[0], steps=20_000, **knobs)
    assert trained.diverged_at > 100
    assert trained.steps[-1] == trained.diverged_at - 1
    assert np.isfinite(trained.history).all()
    assert (
        gaborlab.train("infomax", mixture[0], steps=trained.steps[-1], **knobs).diverged_at is None
    )


@pytest.mark.parametrize(
    "method", ["fastica", "pursuit", "gradient-pursuit", "agf", "agf-iterated"]
)
def test_a_run_that_diverges_at_once_keeps_its_start(mixture, method):
    with_outlier = np.vstack([mixture[0], 1000 * np.eye(6)])
    with pytest.warns(RuntimeWarning, match="diverged at step 1;"):
        trained = gaborlab.train(method, with_outlier, contrast="exp(u^2)", units=3)
    assert trained.steps.tolist() == [0]
    assert np.isfinite(trained.basis).all()


@pytest.mark.parametrize("method", ["agf", "agf-residual", "gradient-pursuit", "hebbian"])
def test_a_gradient_whose_length_overflows_is_divergence_not_standstill(mixture, method):
    with pytest.warns(RuntimeWarning, match="diverged at step 1;"):
        gaborlab.train(method, mixture[0], contrast="1e30*u^4", units=3, steps=5)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rate", [1e-30, 3, 50, 1e9])
@pytest.mark.parametrize("name", [name for name, kind in METHODS.items() if hasattr(kind, "rate")])
def test_any_rate_gives_a_run_that_is_finite_and_can_be_stored(name, rate, samples):
    sizes = {"patch_size": 8, "patches": 500, "steps": 12, "batch": 20, "units": 6}
    sizes |= {"interval": 2} if name == "agf-residual" else {}
    knobs = {key: size for key, size in sizes.items() if hasattr(METHODS[name], key)}
    job = Job("wild", configure(name, knobs | {"rate": rate}), "samples")
    (run,) = execute([job], samples, "numpy", Preparer())
    assert np.isfinite(run.basis).all()
    assert np.isfinite(run.r2).all()
    assert encode(run, "compact")


@pytest.fixture(scope="module")
def samples():
    return gaborlab.load_images("samples")


def test_a_matrix_that_becomes_singular_is_divergence():
    with pytest.warns(RuntimeWarning, match="diverged"):
        gaborlab.train("infomax", "samples", rate=50, patches=2000)


def test_a_finished_run_is_not_refused_for_the_memory_that_it_took(samples, monkeypatch):
    def take_all_memory(share):
        monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=2**20))

    job = Job("large", configure("fastica", {"dims": 8, "patches": 5000, "steps": 2}), "samples")
    (run,) = execute([job], samples, "numpy", Preparer(), take_all_memory)
    assert run.steps[-1] == 2


def test_patches_kept_from_the_last_run_do_not_crowd_out_the_next(samples, monkeypatch):
    def memory():
        return SimpleNamespace(available=150 * 2**20 - tracemalloc.get_traced_memory()[0])

    monkeypatch.setattr(psutil, "virtual_memory", memory)
    preparer = Preparer()
    tracemalloc.start()
    try:
        # Each sample is about 100 MB: one fits, and two do not.
        for seed in (0, 1):
            method = configure("fastica", {"dims": 8, "patches": 100_000, "seed": seed})
            assert preparer.prepare(method, samples).data.shape == (100_000, 8)
    finally:
        tracemalloc.stop()


def test_stacked_runs_are_each_measured_on_the_patches_of_their_own_seed(samples):
    knobs = {"units": 4, "steps": 2, "patch_size": 4}
    jobs = [Job("run", configure("sparsenet", knobs | {"seed": s}), "samples") for s in (0, 1)]
    _, stacked = execute(jobs, samples, "jax", Preparer())
    (alone,) = execute(jobs[1:], samples, "jax", Preparer())
    np.testing.assert_allclose(stacked.per_unit["kurtosis"], alone.per_unit["kurtosis"], rtol=1e-3)
