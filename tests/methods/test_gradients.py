"""Steps follow the derivatives of the objectives that they claim, and match a rival's."""

import numpy as np
import pytest
from sklearn.decomposition import FastICA

from gaborlab.backends import open_backend
from gaborlab.common.random import random_directions
from gaborlab.data.patches import row_grid
from gaborlab.methods import configure
from gaborlab.methods.sphere import tangent
from gaborlab.training.driver import train_on

ON = open_backend("numpy")


def differences(function, at, step=1e-5):
    nudges = step * np.eye(at.size).reshape(-1, *at.shape)
    slopes = [(function(at + nudge) - function(at - nudge)) / (2 * step) for nudge in nudges]
    return np.reshape(slopes, at.shape)


def unit(rows):
    return rows / np.linalg.norm(rows, axis=-1, keepdims=True)


@pytest.fixture
def w():
    return np.linalg.qr(np.random.default_rng(0).standard_normal((6, 6)))[0]


def test_gradient_pursuit_ascends_the_mean_contrast(z, w):
    method = configure("gradient-pursuit", {"rate": 1e-4}, 6)
    moved, *_ = method.climb(ON, z.astype(float), method.start(z, w[:1]))
    expected = differences(lambda v: -np.log(np.cosh(z @ unit(v))).mean(), w[0])
    np.testing.assert_allclose((moved - w[0]) / 1e-4, expected, atol=1e-5)


def test_hebbian_ascends_the_fourth_moment_over_rotations(z, w):
    method = configure("hebbian", {"rate": 1e-5, "batch": 500}, 6)
    batch = method.minibatch(ON, z, 500, 3)
    gradient = differences(lambda v: ((batch @ v.T) ** 4 / 4).mean(axis=0).sum(), w)
    rotation = (gradient - w @ gradient.T @ w) / 2
    np.testing.assert_allclose((method.step(ON, z, w, 3) - w) / 1e-5, rotation, atol=1e-3)


def test_infomax_takes_the_natural_gradient_of_the_likelihood(z, w):
    method, w = configure("infomax", {}, 6), w + 0.2 * np.eye(6)
    batch = method.minibatch(ON, z, 100, 7)

    def likelihood(v):
        return np.linalg.slogdet(v)[1] - 2 * np.log(np.cosh(batch @ v.T)).mean(axis=0).sum()

    expected = differences(likelihood, w) @ w.T @ w
    np.testing.assert_allclose(
        (method.step(ON, z, method.start(z, w), 7).w - w) / 0.01, expected, atol=1e-6
    )


def test_independent_neurons_turn_by_their_angle_towards_higher_utility(z, w):
    method = configure("agf", {"units": 6}, 6)
    moved = method.step(ON, z, method.start(z, w), 0).w
    gradient = differences(lambda v: (np.abs(z @ v.T) ** 2.5).mean(axis=0).sum(), w)
    expected = np.cos(0.02) * w + np.sin(0.02) * unit(tangent(w, gradient))
    np.testing.assert_allclose(moved, expected, atol=1e-7)


def test_the_reconstruction_utility_has_the_gradient_of_its_norm(z, w):
    method = configure("agf-residual", {}, 6)
    residual = z + np.sin(3 * z[:, ::-1].astype(float))

    def utility(v):
        return np.linalg.norm(np.maximum(v @ z.T, 0) ** 2 @ residual / len(z), axis=1)

    value, gradient = method.utility_and_gradient(ON, z, residual, w)
    np.testing.assert_allclose(value, utility(w))
    np.testing.assert_allclose(gradient, differences(lambda v: utility(v).sum(), w), atol=1e-6)


@pytest.mark.parametrize(("prior_weight", "weight"), [("beta", 2.2), ("beta/sigma", 2.2 / 0.316)])
def test_sparse_coding_minimises_its_energy_and_descends_it_in_the_basis(z, prior_weight, weight):
    knobs = {"units": 4, "batch": 2, "inference_steps": 2000, "prior_weight": prior_weight}
    method, grid = configure("sparsenet", knobs, 6), row_grid(z.astype(float))
    state = method.start(grid, method.first_units(len(grid.down)))
    basis, x = state.basis.astype(float), grid.draw(0, np.arange(2))

    def energy(a, basis):
        return ((x - a @ basis) ** 2).sum() / 0.02 + weight * np.log1p((a / 0.316) ** 2).sum()

    a = method._infer(ON, x, basis, *method._gram_and_step_size(ON, basis))
    assert np.abs(differences(lambda a: energy(a, basis), a)).max() < 1e-4
    descent = -0.01 / 2 * differences(lambda basis: energy(a, basis), basis)
    moved = method.step(ON, grid, state._replace(basis=basis), 0).basis
    np.testing.assert_allclose(moved, unit(basis + descent), atol=1e-6)


@pytest.mark.filterwarnings("ignore:FastICA did not converge")
@pytest.mark.parametrize(
    ("contrast", "theirs"), [("logcosh", "logcosh"), ("kurtosis", "cube"), ("gauss", "exp")]
)
def test_fastica_takes_the_same_steps_as_scikit_learn(z, contrast, theirs):
    ours = train_on(configure("fastica", {"contrast": contrast, "steps": 8}, 6), z)
    start = random_directions(0, 6, 6).astype(float)
    for steps, units in zip(ours.steps, ours.units, strict=True):
        rival = FastICA(whiten=False, fun=theirs, w_init=start, max_iter=steps, tol=0)
        expected = rival.fit(z.astype(float)).components_
        signs = np.sign((expected * units).sum(axis=1, keepdims=True))
        np.testing.assert_allclose(units * signs, expected, atol=1e-3)


def test_pursuit_finds_the_same_units_as_scikit_learn(z):
    ours = train_on(configure("pursuit", {}, 6), z).units[-1]
    # Its first step is taken before the start is deflated, so it is given deflated starts.
    starts = random_directions(0, 6, 6).astype(float)
    starts = [start - ours[:k].T @ (ours[:k] @ start) for k, start in enumerate(starts)]
    rival = FastICA(algorithm="deflation", whiten=False, w_init=np.array(starts), tol=1e-6)
    overlap = np.abs(rival.fit(z.astype(float)).components_ @ ours.T)
    np.testing.assert_allclose(overlap, np.eye(6), atol=5e-3)


@pytest.mark.parametrize("condition", [1, 1.01, 30, 1e4])
@pytest.mark.parametrize("scale", [1e-4, 1, 1e3])
def test_newton_schulz_gives_the_nearest_orthonormal_rows(condition, scale):
    left, _, right = np.linalg.svd(np.random.default_rng(1).standard_normal((20, 30)), False)
    rows = (scale * left * np.geomspace(1, 1 / condition, 20) @ right).astype(np.float32)
    result = ON.orthonormalise(rows)
    np.testing.assert_allclose(result @ result.T, np.eye(20), atol=3e-6)
    np.testing.assert_allclose(result, left @ right, atol=3e-6 + 1e-7 * condition)


def test_newton_schulz_does_not_pass_off_dependent_rows_as_orthonormal():
    assert np.isnan(ON.orthonormalise(np.diag(np.float32([1, 1, 0])))).all()
