"""What a trained result and a loaded run can both do."""

import io
import pickle
import warnings
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import gaborlab
from gaborlab.backends import open_backend
from gaborlab.store import pack_tiles, reduce
from gaborlab.store.tensors import _read_track
from gaborlab.training.reproduction import command_for
from tests.store.synthetic import cosines

pytestmark = pytest.mark.filterwarnings("ignore:.*converged:RuntimeWarning")

SOURCES = np.random.default_rng(0).laplace(size=(3000, 3))
UNITS = np.array([1e-4, 1, 1e4])
MIXED = (SOURCES @ [[1, 2, 0], [0, 1, 3], [1, 0, 1]] + 5) * UNITS
QUICK = {
    "fastica": {"steps": 20},
    "pursuit": {},
    "infomax": {"steps": 200},
    "sparsenet": {"steps": 20, "units": 5},
    "agf": {"steps": 20, "units": 5, "alpha": 3},
    "agf-residual": {"steps": 60, "units": 5, "interval": 10},
    "agf-iterated": {"steps": 5, "units": 5},
}


class Rectified(gaborlab.Method):
    threshold = 0.5
    momentum: float = 0
    units = 4

    def start(self, z, w):
        return w, 0 * w

    def encode(self, backend, z, w):
        return backend.xp.maximum(z @ w.T - self.threshold, 0)

    def step(self, backend, z, state, time):
        w, velocity = state
        velocity = self.momentum * velocity + self.encode(backend, z, w).T @ z / len(z)
        w += self.rate * velocity
        return w, velocity


@pytest.fixture(scope="module")
def patches():
    return gaborlab.sample_patches("samples", 3000, size=4)


def relative_error(found, wanted):
    return np.linalg.norm((found - wanted) / wanted.std(axis=0)) / np.sqrt(wanted.size)


@pytest.mark.parametrize("method", QUICK)
def test_a_saved_model_gives_the_same_codes_in_the_same_columns(method, tmp_path):
    trained = gaborlab.train(method, MIXED, **QUICK[method])
    trained.save(tmp_path)
    loaded, codes = gaborlab.load_run(tmp_path), trained.transform(MIXED)
    np.testing.assert_array_equal(loaded.transform(MIXED), codes)
    for field in ("basis", "filters", "mean", "outputs", "history", "steps", "converged"):
        np.testing.assert_array_equal(getattr(loaded, field), getattr(trained, field))
    assert loaded.patch_shape is None
    assert "median_r2" not in loaded.record.metrics
    assert set(loaded.gabors.kind) == {"none"}
    assert relative_error(reduce(loaded, "final").transform(MIXED), codes + 1e-9) < 0.3


@pytest.mark.parametrize("method", ["fastica", "pursuit", "infomax"])
def test_a_complete_basis_gives_the_samples_back(method, patches):
    for samples in (MIXED, patches):
        model = gaborlab.train(method, samples, **QUICK[method])
        assert relative_error(model.inverse_transform(model.transform(samples)), samples) < 1e-5


def test_units_that_are_not_orthogonal_are_inverted_too():
    run = gaborlab.train("fastica", MIXED, steps=5).run
    slanted = replace(run, unit_track=np.triu(np.ones((3, 3), np.float32)) @ run.unit_track)
    assert relative_error(slanted.inverse_transform(slanted.transform(MIXED)), MIXED) < 1e-5


def test_a_sparse_code_is_that_of_the_inference_in_training_and_rebuilds_fresh_patches():
    run = gaborlab.load_run("sn_M256_nohomeo")
    x = gaborlab.sample_patches(gaborlab.whiten_spectrum(gaborlab.load_images("samples")), 600)
    codes, method, basis = run.transform(x), run.coder.method, run.coder.units
    backend = open_backend("numpy")
    inferred = method._infer(backend, x, basis, *method._gram_and_step_size(backend, basis))
    assert np.linalg.norm(codes - inferred) < 0.02 * np.linalg.norm(inferred)
    error = np.square(run.inverse_transform(codes) - x).sum()
    assert error < 0.1 * np.square(x).sum()
    assert np.square(run.inverse_transform(run.transform(x, beta=0.2)) - x).sum() < error / 2
    np.testing.assert_allclose(run.transform(x[:7].reshape(7, 16, 16)), codes[:7], atol=1e-3)


@pytest.mark.parametrize("method", ["agf-residual", "agf-iterated"])
def test_neurons_respond_through_sigma_and_leave_their_own_residual(method):
    model = gaborlab.train(method, MIXED, nonlinearity="relu", alpha=2, **QUICK[method])
    codes, inputs = model.transform(MIXED), (MIXED - model.mean) @ model.filters.T
    np.testing.assert_allclose(codes, np.maximum(inputs, 0) ** 2, atol=1e-3)
    left = model.space.project(model.inverse_transform(codes)) - model.space.project(MIXED)
    assert np.square(left).mean() == pytest.approx(model.curves["residual"][-1], rel=1e-3)


@pytest.mark.parametrize(
    ("use", "cause"),
    [
        (lambda model: model.transform(MIXED[:, :2]), "rows of 3 values"),
        (lambda model: model.transform(MIXED[0]), r"X\[None\]"),
        (lambda model: model.transform(MIXED * np.nan), "row 0, column 0"),
        (lambda model: model.transform(MIXED, alpha=2), "takes no knobs"),
        (lambda model: model.inverse_transform(np.ones((2, 5))), "no output weights"),
        (lambda model: model.sheet(), "not square patches"),
        (lambda model: reduce(model.run, "metrics").transform(MIXED), "kept as metrics"),
        (lambda model: gaborlab.train("agf", MIXED, start=model, units=4), "start has 5 units"),
        (lambda _: gaborlab.train("agf", MIXED, start=np.zeros((2, 3))), "is zero"),
        (lambda _: gaborlab.train("agf", np.ma.masked_greater(MIXED, 1e5)), "masked"),
        (lambda _: gaborlab.train(gaborlab.Method, MIXED), "must define step"),
        (lambda _: gaborlab.train(Rectified(), MIXED), "a subclass of"),
        (lambda _: gaborlab.train(Rectified, MIXED, treshold=1), "Did you mean 'threshold'"),
        (lambda _: gaborlab.train(Rectified, MIXED, units=0), "units must be"),
        (lambda _: gaborlab.train(type("fastica", (Rectified,), {}), MIXED), "another name"),
    ],
)
def test_refusals(use, cause):
    with pytest.raises(gaborlab.Refusal, match=cause):
        use(gaborlab.train("agf", MIXED, **QUICK["agf"]))


def test_a_nullable_frame_and_a_wide_array_are_used_whole():
    frame = pd.DataFrame(MIXED).astype("Float64")
    ours, plain = (gaborlab.train("fastica", data, steps=5).basis for data in (frame, MIXED))
    np.testing.assert_allclose(ours / UNITS, plain / UNITS, atol=1e-4)
    wide = np.random.default_rng(0).laplace(size=(600, 250))
    assert gaborlab.train("fastica", wide, steps=1).basis.shape == (250, 250)


@pytest.mark.parametrize("method", ["fastica", "infomax", "agf", "sparsenet"])
def test_training_goes_on_from_an_earlier_result(method):
    earlier = gaborlab.train("fastica", MIXED, steps=50)
    slow = {} if method == "fastica" else {"rate": 1e-4}
    later = gaborlab.train(method, MIXED[::2], start=earlier, steps=1, seed=5, **slow)
    matches = np.corrcoef(later.basis / UNITS, earlier.basis / UNITS)[:3, 3:].diagonal()
    assert np.abs(matches).min() > 0.99


def test_a_run_with_another_start_claims_no_command():
    run = gaborlab.load_run("ica_M192_logcosh")
    later = gaborlab.train("fastica", "samples", start=run, steps=1, patches=2000)
    assert (later.basis.shape, later.record.started_from) == ((192, 256), run.name)
    assert command_for(later.record) is None


def test_save_replaces_only_the_same_run(tmp_path):
    first, second = (gaborlab.train("fastica", MIXED, steps=steps) for steps in (5, 6))
    first.save(tmp_path)
    gaborlab.train("fastica", MIXED, steps=5).save(tmp_path)
    with pytest.raises(gaborlab.Refusal, match=r"different run.*replace=True"):
        second.save(tmp_path)
    assert gaborlab.load_run(tmp_path).steps[-1] == 5
    second.save(tmp_path, replace=True)
    assert gaborlab.load_run(tmp_path).steps[-1] == 6


def test_a_model_shows_itself(patches):
    trained = gaborlab.train("fastica", patches, dims=4, steps=200)
    assert repr(trained) == "<Trained fastica: 4 units of 4 × 4, 200 steps, converged>"
    assert trained.sheet().size == (140, 140)
    named = replace(trained.run, record=replace(trained.record, name="<b>"))
    page = named._repr_html_()
    assert "&lt;b&gt;" in page
    assert "Median Gabor R²" in page
    assert "data:image/png" in page
    assert "<img" not in gaborlab.train("fastica", MIXED)._repr_html_()


def test_a_pickle_holds_no_samples():
    long = np.tile(MIXED, (30, 1))
    trained = gaborlab.train("fastica", long, steps=5)
    pickled = pickle.dumps(trained)
    assert len(pickled) < 50_000
    np.testing.assert_array_equal(pickle.loads(pickled).transform(MIXED), trained.transform(MIXED))


def test_the_browser_gets_tiles_in_the_units_of_the_samples():
    scales = np.geomspace(1, 30, 16)
    samples = np.random.default_rng(0).laplace(size=(500, 16)) * scales
    run = gaborlab.train("fastica", samples, steps=3).run
    file = io.BytesIO(pack_tiles(run))
    arrays = dict(np.load(file))
    shown = _read_track(arrays, "units")[-1] * arrays["scales"] @ arrays["axes"]
    assert cosines(shown, run.basis).min() > 0.999


def test_a_rule_has_knobs_a_state_and_checkpoints_and_needs_its_class_only_to_encode(tmp_path):
    trained = gaborlab.train(Rectified, MIXED, steps=5, momentum=0.5, threshold=-1)
    assert len(np.unique(trained.history, axis=0)) == 5
    inputs = (MIXED - trained.mean) @ trained.filters.T
    np.testing.assert_allclose(trained.transform(MIXED), np.maximum(inputs + 1, 0), atol=1e-3)
    trained.save(tmp_path)
    with pytest.raises(gaborlab.Refusal, match="class of Rectified"):
        gaborlab.load_run(tmp_path).transform(MIXED)
    codes = gaborlab.load_run(tmp_path, rule=Rectified).transform(MIXED)
    np.testing.assert_array_equal(codes, trained.transform(MIXED))


def test_a_rule_that_diverges_or_returns_nothing_is_told_so():
    with warnings.catch_warnings(action="ignore"):
        assert gaborlab.train(Rectified, MIXED, rate=1e9).diverged_at < 10

    class Forgetful(gaborlab.Method):
        def step(self, backend, z, w, time):
            pass

    with pytest.raises(gaborlab.Refusal, match=r"must return units of shape \(64, 3\)"):
        gaborlab.train(Forgetful, MIXED)
