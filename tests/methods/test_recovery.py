"""Each method finds what was planted, and the controls find what they must."""

import numpy as np
import pytest

import gaborlab
from gaborlab.data.image_set import ImageSet


def cosines(a, b):
    a, b = (rows / np.linalg.norm(rows, axis=1, keepdims=True) for rows in (a, b))
    return np.abs(a @ b.T)


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize(
    ("method", "knobs"),
    [
        ("fastica", {"steps": 40}),
        ("fastica", {"steps": 40, "contrast": "-abs(u)"}),
        ("pursuit", {}),
        ("pursuit", {"contrast": "gauss"}),
        ("gradient-pursuit", {"rate": 1}),
        ("hebbian", {"steps": 600, "batch": 1000, "rate": 0.02}),
        ("infomax", {"steps": 4000}),
        ("agf", {"steps": 200, "units": 48, "alpha": 3}),
    ],
)
def test_planted_sources_are_recovered(mixture, method, knobs, seed):
    samples, mixing = mixture
    trained = gaborlab.train(method, samples, seed=seed, **knobs)
    assert cosines(mixing, trained.basis).max(axis=1).min() > 0.97


@pytest.mark.parametrize(
    ("method", "knobs"),
    [
        ("agf-residual", {"steps": 400, "interval": 60}),
        ("agf-iterated", {"starts": 2, "steps": 80}),
    ],
)
def test_reconstructing_neurons_recover_planted_sources(mixture, method, knobs):
    samples, mixing = mixture
    knobs = {"units": 6, "nonlinearity": "signed", "alpha": 2} | knobs
    runs = [gaborlab.train(method, samples, seed=seed, **knobs) for seed in range(5)]
    assert np.median([cosines(mixing, run.basis).max(axis=1).min() for run in runs]) > 0.95
    assert np.median([run.curves["residual"][-1] for run in runs]) < 0.35


@pytest.mark.parametrize("homeostasis", [False, True])
def test_sparse_coding_recovers_a_planted_dictionary(homeostasis):
    rng = np.random.default_rng(1)
    atoms = rng.standard_normal((12, 16))
    atoms /= np.linalg.norm(atoms, axis=1, keepdims=True)
    codes = rng.standard_normal((5000, 12)) * (rng.random((5000, 12)) < 0.15)
    trained = gaborlab.train(
        "sparsenet", codes @ atoms, units=12, steps=500, inference_steps=20, homeostasis=homeostasis
    )
    assert (cosines(atoms, trained.basis).max(axis=1) > 0.97).sum() >= 10
    assert trained.curves["energy"][-1] < trained.curves["energy"][0] / 2


@pytest.mark.parametrize("method", ["fastica", "infomax"])
def test_filters_undo_the_basis(mixture, method):
    trained = gaborlab.train(method, mixture[0], steps=20)
    responses = (mixture[0] - trained.mean) @ trained.filters.T
    np.testing.assert_allclose(responses @ trained.basis + trained.mean, mixture[0], atol=1e-3)


def test_the_unwhitened_quadratic_climb_finds_the_first_principal_component(mixture):
    first = np.linalg.eigh(np.cov(mixture[0].T))[1][:, -1:].T
    trained = gaborlab.train("agf", mixture[0], whiten=False, alpha=2, units=8, steps=300)
    assert cosines(first, trained.basis).min() > 0.999


@pytest.mark.parametrize(("method", "steps"), [("agf-residual", 500), ("agf-iterated", 30)])
def test_linear_neurons_leave_no_residual_even_when_they_outnumber_the_dims(mixture, method, steps):
    trained = gaborlab.train(
        method, mixture[0], nonlinearity="signed", alpha=1, units=10, steps=steps
    )
    assert trained.diverged_at is None
    assert trained.curves["residual"][-1] < 1e-5


def test_a_neuron_activates_when_its_accumulated_utility_passes_the_threshold(mixture):
    # A linear neuron's utility on white data is 1 in every direction.
    knobs = {"nonlinearity": "signed", "alpha": 1, "units": 1, "steps": 200, "initial_norm": 0.1}
    trained = gaborlab.train("agf-residual", mixture[0], activation="threshold", **knobs)
    assert trained.per_unit["activated_at"] == np.ceil(np.log(10) / 0.02)


def test_joint_training_leaves_less_residual_than_frozen_inputs(mixture):
    frozen, joint = (
        gaborlab.train("agf-residual", mixture[0], units=8, steps=200, interval=25, joint=rounds)
        for rounds in (0, 20)
    )
    assert joint.curves["residual"][-1] < frozen.curves["residual"][-1] - 0.01


def test_sequential_neurons_activate_once_still_and_lower_the_residual(mixture):
    trained = gaborlab.train("agf", mixture[0], sequential=True, alpha=3, units=8, steps=300)
    times = trained.per_unit["activated_at"]
    assert 0 < (times >= 0).sum() < 6
    assert times[times >= 0].min() > 50
    assert trained.curves["residual"][-1] < trained.curves["residual"][0] == 1


@pytest.mark.parametrize(
    ("orientation", "angle"), [("upright", 90), ("transposed", 0), ("rotated", 0)]
)
def test_turning_the_images_turns_vertical_units_horizontal(orientation, angle):
    rng = np.random.default_rng(2)
    bars = rng.laplace(size=(20, 1, 64)) ** 3 / 8 + rng.standard_normal((20, 64, 64))
    images = ImageSet("bars", list(bars.astype(np.float32)))
    trained = gaborlab.train(
        "agf",
        images,
        patch_size=8,
        dims=12,
        patches=4000,
        units=8,
        steps=200,
        orientation=orientation,
    )
    found = gaborlab.fit_gabors(trained.basis.reshape(-1, 8, 8)).orientation
    assert (np.abs((found - angle + 90) % 180 - 90) < 10).sum() >= 6


@pytest.mark.filterwarnings("ignore:.*ran out of steps")
@pytest.mark.parametrize(("deflate", "repeats"), [("iterate", False), ("gradient", True)])
def test_deflation_never_repeats_a_unit_unless_only_the_gradient_is_deflated(deflate, repeats):
    rng = np.random.default_rng(3)
    samples = rng.standard_normal((500, 5)).astype(np.float32)
    samples[:, 0] **= 3
    trained = gaborlab.train("gradient-pursuit", samples, tolerance=0, steps=2000, deflate=deflate)
    overlap = np.abs(trained.filters @ trained.basis.T - np.eye(5)).max()
    assert overlap > 0.5 if repeats else overlap < 1e-5
