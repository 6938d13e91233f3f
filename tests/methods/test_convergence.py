"""Units stop at maxima, the rate can set itself, and verdicts tell the truth."""

import numpy as np
import pytest

import gaborlab
from gaborlab.methods import configure
from gaborlab.methods.fastica import FastIca
from gaborlab.training.driver import train_on

MIXING = np.array([[1, 2, 0], [0, 1, 3], [1, 0, 1]])
SPARSE = np.random.default_rng(0).laplace(size=(5000, 3))
TIME = np.arange(5000)
WAVES = np.stack([np.sin(TIME / 7), np.sign(np.sin(TIME / 17.3)), SPARSE[:, 0]], axis=1)


def worst_recovery(trained, mixed, sources):
    count = sources.shape[1]
    correlations = np.corrcoef(trained.filters @ (mixed - trained.mean).T, sources.T)
    return np.abs(correlations[:count, count:]).max(axis=0).min()


@pytest.mark.parametrize("backend", ["numpy", "webgpu"])
@pytest.mark.parametrize("name", ["pursuit", "gradient-pursuit"])
def test_a_unit_that_starts_beside_a_saddle_leaves_it(name, backend):
    # With every sample's mirror image, the diagonal is exactly stationary.
    pairs = np.vstack([SPARSE[:, :2], SPARSE[:, :2] * [1, -1]])
    z = (np.vstack([pairs, pairs[:, ::-1]]) / pairs.std()).astype(np.float32)
    angle = np.pi / 4 + 2e-4
    start = np.float32([[np.cos(angle), np.sin(angle)]])
    trained = train_on(configure(name, {"units": 1}, 2), z, backend, start=start)
    assert trained.converged
    assert np.abs(trained.units[-1]).max() > 0.999


@pytest.mark.parametrize("backend", ["numpy", "jax", "webgpu"])
def test_fastica_ends_when_more_steps_would_change_nothing(backend, monkeypatch):
    mixed = SPARSE @ MIXING
    early = gaborlab.train("fastica", mixed, backend=backend)
    monkeypatch.setattr(FastIca, "is_at_rest", lambda *_: False)
    full = gaborlab.train("fastica", mixed, backend=backend)
    assert early.converged
    assert early.steps[-1] < 50 < full.steps[-1] == 500
    np.testing.assert_allclose(early.basis, full.basis, atol=2e-5)


@pytest.mark.parametrize(
    ("method", "knobs"),
    [
        ("fastica", {"steps": 50}),
        ("pursuit", {}),
        ("gradient-pursuit", {}),
        ("gradient-pursuit", {"rate": "auto"}),
    ],
)
def test_planted_sources_are_recovered_whatever_the_units(method, knobs):
    for seed in range(200):
        rng, count = np.random.default_rng(seed), 2 + seed % 4
        sources = rng.laplace(size=(10_000, count))
        mixed = sources @ rng.normal(size=(count, count)) * 10 ** rng.uniform(-6, 6, count)
        trained = gaborlab.train(method, mixed, **knobs)
        assert worst_recovery(trained, mixed, sources) > 0.99, seed


@pytest.mark.parametrize(
    ("method", "knobs"),
    [("gradient-pursuit", {}), ("hebbian", {"steps": 300, "batch": 1000})],
)
@pytest.mark.filterwarnings("ignore:.*converged")
def test_the_scale_of_g_does_not_matter_to_a_rate_that_sets_itself(mixture, method, knobs):
    small, plain, large = (
        gaborlab.train(method, mixture[0], contrast=f"{scale}*u^4", rate="auto", **knobs).basis
        for scale in (0.01, 1, 100)
    )
    np.testing.assert_allclose(small, plain, atol=1e-3)
    np.testing.assert_allclose(large, plain, atol=1e-3)


@pytest.mark.parametrize("backend", ["numpy", "webgpu"])
@pytest.mark.parametrize("contrast", ["-log(cosh(u))", "u^6", "u^4/3 - abs(u)", "[abs(u)>3]"])
def test_the_scale_of_g_does_not_even_change_a_pursuits_rounding(mixture, contrast, backend):
    # On images, a change in the last digit sends half of the units to other maxima.
    knobs = {"rate": "auto", "backend": backend}
    plain, *scaled = (
        gaborlab.train("gradient-pursuit", mixture[0], contrast=text, **knobs).basis
        for text in (contrast, f"100*({contrast})", f"({contrast})/100")
    )
    np.testing.assert_array_equal(scaled, [plain, plain])


@pytest.mark.parametrize("contrast", ["u^6", "cosh(u)", "-abs(u)", "-sqrt(abs(u))", "[abs(u)>3]"])
def test_a_rate_that_sets_itself_converges_on_steep_and_kinked_objectives(mixture, contrast):
    assert gaborlab.train("gradient-pursuit", mixture[0], contrast=contrast, rate="auto").converged


@pytest.mark.parametrize(
    ("method", "sources", "knobs"),
    [
        ("fastica", SPARSE, {"steps": 40}),
        ("hebbian", SPARSE, {"steps": 1000, "batch": 1000}),
        ("infomax", SPARSE, {"steps": 3000}),
        ("infomax", WAVES, {"steps": 3000}),
    ],
)
def test_a_run_that_separates_its_sources_has_converged(method, sources, knobs):
    trained = gaborlab.train(method, sources @ MIXING, **knobs)
    assert trained.converged
    assert worst_recovery(trained, sources @ MIXING, sources) > 0.99


@pytest.mark.parametrize(
    ("method", "sources", "knobs"),
    [
        ("fastica", SPARSE, {"steps": 1}),
        ("fastica", SPARSE, {"steps": 40, "whiten": False}),
        ("hebbian", SPARSE, {"steps": 100, "rate": 1e-9}),
        ("infomax", SPARSE, {"steps": 20}),
        ("infomax", WAVES, {"steps": 3000, "extended": False}),
    ],
)
def test_a_run_that_leaves_a_mixture_has_not(method, sources, knobs):
    with pytest.warns(RuntimeWarning, match="units have not converged"):
        trained = gaborlab.train(method, sources @ MIXING, **knobs)
    assert trained.converged is False
    assert worst_recovery(trained, sources @ MIXING, sources) < 0.99


@pytest.mark.filterwarnings("ignore:.*converged")
def test_patches_get_plain_infomax_and_other_samples_the_extended_one():
    patches = gaborlab.sample_patches("samples", 2000, size=6)
    runs = [gaborlab.train("infomax", rows, steps=2) for rows in (patches, SPARSE)]
    assert [run.record.knobs["extended"] for run in runs] == [False, True]
