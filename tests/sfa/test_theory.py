"""Each step of the derivation, on random signals."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.linalg import eigh
from sklearn.preprocessing import PolynomialFeatures

from gaborlab.sfa import SFA
from gaborlab.sfa.experiments.signals import (
    correlations,
    delta,
    hidden_noise,
    hidden_sine,
    low_pass,
)
from gaborlab.sfa.solvers import SOLVERS, sphering

quickly = settings(max_examples=15, derandomize=True, deadline=None, database=None)
degrees = st.integers(1, 3)
solvers = st.sampled_from(list(SOLVERS))
randoms = st.integers(0, 2**32).map(np.random.default_rng)


@st.composite
def signals(draw):
    random, length = draw(randoms), draw(st.integers(400, 1500))
    sources = [low_pass(random, length, 2**index) for index in range(draw(st.integers(2, 4)))]
    return np.tanh(np.column_stack(sources) @ well_conditioned(random, len(sources)) / 2)


def well_conditioned(random, size):
    return np.linalg.qr(random.normal(size=(size, size))).Q * random.uniform(0.3, 2, size)


def expand(x, degree):
    return PolynomialFeatures(degree, include_bias=False).fit_transform(x)


@pytest.mark.parametrize("solver", SOLVERS)
def test_the_hidden_sine(solver):
    t, x = hidden_sine()
    model = SFA(degree=2, solver=solver).fit(x)
    assert model.delta_[0] / t[1] ** 2 == pytest.approx(1, abs=0.005)
    assert model.delta_[1:] / t[1] ** 2 == pytest.approx([121.0, 229.5, 357.6, 484.1], abs=0.05)
    assert 1 - np.corrcoef(model.transform(x)[:, 0], np.sin(t))[0, 1] < 1e-10
    assert model.eta_[0] == pytest.approx(1, abs=0.0005)


@quickly
@given(signals(), degrees, solvers)
def test_outputs_have_zero_mean_unit_variance_and_no_correlation(x, degree, solver):
    y = SFA(degree=degree, solver=solver).fit_transform(x + 5)
    np.testing.assert_allclose(y.mean(axis=0), 0, atol=1e-9)
    np.testing.assert_allclose(y.T @ y / len(y), np.eye(y.shape[1]), atol=1e-9)


@quickly
@given(signals(), degrees, solvers)
def test_constant_and_redundant_channels_change_nothing(x, degree, solver):
    padded = np.column_stack([np.full(len(x), 0.1), x, x[:, 0], x[:, 0] - 3 * x[:, 1]])
    model = SFA(degree=degree, solver=solver)
    np.testing.assert_allclose(model.fit_transform(padded), model.fit_transform(x), atol=1e-6)


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_singular_expansion_gives_no_infinitely_slow_output(solver):
    t = np.linspace(0, 9, 2000)
    on_a_circle = SFA(degree=3, solver=solver).fit(np.column_stack([np.sin(t), np.cos(t)]))
    assert len(on_a_circle.delta_) == 6
    assert on_a_circle.eta_[0] > 0.5
    # The product of these two is zero throughout, but for rounding.
    disjoint = np.tile([[0.1, 0], [-0.1, 0], [0, 0.3], [0, -0.3], [0.7, 0], [-0.7, 0]], (99, 1))
    assert len(SFA(degree=2, solver=solver).fit(disjoint + 0.3).delta_) == 4


@quickly
@given(randoms, st.integers(1, 6))
def test_sphering_gives_unit_covariance_on_the_range(random, rank):
    factor = random.normal(size=(8, rank)) * np.logspace(-6, 6, 8)[:, None]
    sphere = sphering(factor @ factor.T)
    np.testing.assert_allclose(sphere @ factor @ factor.T @ sphere.T, np.eye(rank), atol=1e-8)


@quickly
@given(signals(), degrees, randoms)
def test_each_output_is_the_slowest_that_the_earlier_ones_leave(x, degree, random):
    model = SFA(degree=degree).fit(x)
    y = model.transform(x)
    np.testing.assert_allclose(delta(y), model.delta_, rtol=1e-7)
    assert (np.diff(model.delta_) >= 0).all()
    for j in range(y.shape[1]):
        near_it = y[:, [j]] + y[:, j:] @ random.normal(0, 0.05, (y.shape[1] - j, 20))
        assert delta(near_it).min() >= model.delta_[j] * (1 - 1e-9)


@quickly
@given(signals(), degrees, solvers)
def test_the_slownesses_are_the_eigenvalues_of_the_pencil(x, degree, solver):
    h = expand(x, degree)
    steps = np.diff(h, axis=0)
    values, weights = eigh(steps.T @ steps / len(steps), np.cov(h.T, bias=True))
    model = SFA(degree=degree, solver=solver).fit(x)
    np.testing.assert_allclose(model.delta_, values, rtol=1e-6)
    np.testing.assert_allclose(correlations(model.transform(x), h @ weights).diagonal(), 1)


@quickly
@given(signals(), randoms, st.integers(1, 4))
def test_ky_fan(x, random, k):
    model = SFA(degree=2).fit(x)
    y, least = model.transform(x), model.delta_[:k].sum()
    for spread in (0.01, 0.1, 10):
        frame = np.linalg.qr(np.eye(y.shape[1], k) + random.normal(0, spread, (y.shape[1], k))).Q
        assert delta(y @ frame).sum() > least
    turn = np.linalg.qr(random.normal(size=(k, k))).Q
    assert delta(y[:, :k] @ turn).sum() == pytest.approx(least)


@quickly
@given(signals(), randoms, solvers)
def test_a_change_of_basis_changes_no_output_nor_its_sign(x, random, solver):
    width = expand(x, 2).shape[1]
    matrix, shift = well_conditioned(random, width), random.normal(size=width)
    changed = SFA(expansion=lambda rows: expand(rows, 2) @ matrix + shift, solver=solver)
    np.testing.assert_allclose(changed.fit_transform(x), SFA(degree=2).fit_transform(x), atol=1e-6)


@quickly
@given(signals(), degrees)
def test_the_lag_one_and_becker_hinton_identities(x, degree):
    model = SFA(degree=degree).fit(x)
    y, mu = model.transform(x), model.delta_
    measured = [np.corrcoef(column[1:], column[:-1])[0, 1] for column in y.T]
    np.testing.assert_allclose(model.autocorrelation_, measured, atol=1e-9)
    # The identities are exact but for the two end samples.
    ends = 2 * (1 + y[0] ** 2 + y[-1] ** 2) / len(y)
    assert (
        np.abs(2 * (1 - model.autocorrelation_) / mu - 1) < ends / np.minimum(mu, 1) ** 0.5
    ).all()
    information = np.log((y[1:] + y[:-1]).var(axis=0) / (y[1:] - y[:-1]).var(axis=0)) / 2
    assert (np.abs(information - np.log((4 - mu) / mu) / 2) < ends * (1 + 1 / len(y) / mu)).all()


@quickly
@given(signals(), st.integers(1, 2), st.integers(1, 2))
def test_a_stack_never_gets_faster(x, degree, outputs):
    model = SFA(outputs, degree=degree, stages=4).fit(x)
    by_stage = np.array([delta(y) for y in model.staged_transform(x)])
    np.testing.assert_allclose(by_stage, [stage.delta for stage in model.stages_], rtol=1e-7)
    assert (by_stage[1:] <= by_stage[:-1] * (1 + 1e-9)).all()


def test_a_stack_finds_a_source_that_one_stage_cannot():
    def match(seed):
        source, x = hidden_noise(seed)
        outputs = SFA(3, degree=2, stages=5).fit(x).staged_transform(x)
        return [correlations(y[:, 0], source) for y in outputs]

    by_stage = np.median([match(seed) for seed in range(100, 105)], axis=0)
    assert by_stage[0] < 0.3
    assert by_stage[-1] > 0.85
