"""Knobs and samples as users give them."""

import numpy as np
import pytest

import gaborlab
from gaborlab.methods import configure


@pytest.mark.parametrize(
    ("method", "knobs", "message"),
    [
        ("fast-ica", {}, "Did you mean 'fastica'"),
        ("fastica", {"dim": 3}, "Did you mean 'dims'"),
        ("fastica", {"rate": 1}, "no fastica knob called 'rate'"),
        ("fastica", {"dims": "many"}, "dims must be a whole number"),
        ("fastica", {"dims": 2.5}, "dims must be a whole number"),
        ("fastica", {"dims": True}, "dims must be a whole number"),
        ("fastica", {"dims": 257}, "only 256 values"),
        ("fastica", {"steps": 0}, "steps must be a whole number from 1"),
        ("fastica", {"seed": -1}, "seed must be"),
        ("fastica", {"patches": 100}, "too few for 192 dims"),
        ("fastica", {"dims": 8, "units": 9}, "only 8 .dims. can be orthogonal"),
        ("fastica", {"contrast": "u^2"}, "nothing to climb"),
        ("fastica", {"contrast": "coshh(u)"}, "contrast: .*cosh"),
        ("fastica", {"contrast": "logcosj"}, "logcosh"),
        ("fastica", {"whiten": "maybe"}, "whiten must be true or false"),
        ("hebbian", {"rate": "nan"}, "rate must be a number above 0"),
        ("hebbian", {"rate": "0,1"}, "rate must be a number"),
        ("agf", {"alpha": 2}, "nothing to climb"),
        ("agf", {"nonlinearity": "tanh"}, "one of abs, relu, signed"),
        ("pursuit", {"steps": 10**9}, "the limit is"),
    ],
)
def test_a_bad_knob_is_refused_by_name(method, knobs, message):
    with pytest.raises(gaborlab.Refusal, match=message):
        configure(method, knobs)


def test_spellings_give_the_same_method_as_values():
    typed = {"dims": " 64", "patches": "1e4", "whiten": "False", "contrast": "Gauss", "rate": "1"}
    given = {"dims": np.int64(64), "patches": 10_000, "whiten": False, "contrast": "exp(-u^2/2)"}
    assert configure("hebbian", typed) == configure("hebbian", given | {"rate": 1.0})


def test_defaults_follow_the_knobs_that_were_given():
    assert configure("fastica", {}).shape == (192, 192)
    assert configure("fastica", {"dims": 50}).shape == (50, 50)
    assert configure("fastica", {"patch_size": 8}).shape == (48, 48)
    assert configure("sparsenet", {"patch_size": 8}).shape == (64, 64)
    assert configure("sparsenet", {"homeostasis": True}).prior_weight == "beta"
    assert configure("agf", {"sequential": True}).steps == 20_000


def noise(*shape):
    return np.random.default_rng(0).laplace(size=shape)


@pytest.mark.parametrize(
    ("samples", "knobs", "message"),
    [
        (noise(100), {}, "samples × features"),
        (noise(9, 20, 20), {}, "load_images"),
        (noise(100, 3) * 1j, {}, "real numbers"),
        (
            np.where(np.arange(100)[:, None] == 7, np.nan, noise(100, 3)),
            {},
            "NaN or infinite value in row 7",
        ),
        (noise(4, 8), {}, "too few"),
        (noise(100, 3), {"patches": 200}, "only 100 samples"),
        (noise(100, 3), {"patch_size": 8}, "is for images"),
        (np.ones((100, 3)), {}, "only 0 independent"),
        (np.full((100, 3), 0.1), {"dims": 1}, "only 0 independent"),
        (noise(100, 3)[:, [0, 1, 2, 0]], {}, "only 3 independent"),
        (noise(100, 3)[:, [0, 1, 2, 0]].astype(np.float32) + 9, {}, "only 3 independent"),
    ],
)
def test_bad_samples_are_refused_with_the_cause(samples, knobs, message):
    with pytest.raises(gaborlab.Refusal, match=message):
        gaborlab.train("fastica", samples, **knobs)


@pytest.mark.parametrize(
    ("method", "knobs"),
    [
        ("fastica", {"patches": 2 * 10**9}),
        ("agf", {"units": 10**8}),
        ("sparsenet", {"units": 10**6}),
        ("hebbian", {"batch": 2 * 10**9}),
    ],
)
def test_a_run_too_large_for_memory_is_refused(method, knobs):
    with pytest.raises(gaborlab.Refusal, match="GiB of memory"):
        gaborlab.train(method, "samples", **knobs)


@pytest.mark.parametrize(("scale", "offset"), [(1e-9, 0), (1e9, 0), (1, 1e8)])
def test_the_units_of_the_samples_do_not_matter(mixture, scale, offset):
    expected = gaborlab.train("fastica", mixture[0], steps=30).basis
    trained = gaborlab.train("fastica", mixture[0] * scale + offset, steps=30)
    np.testing.assert_allclose(trained.basis / scale, expected, atol=1e-3)


@pytest.mark.parametrize(
    ("name", "knobs", "cause"),
    [
        ("agf", {"contrast": "u^4", "alpha": 3}, "alpha has no effect beside contrast=u\\^4"),
        ("agf-residual", {"contrast": "relu(u-2)", "alpha": 2}, "write it into the contrast"),
        ("agf", {"contrast": "u^4", "nonlinearity": "relu"}, "nonlinearity has no effect"),
        ("sparsenet", {"gain_rate": 0.5}, "set homeostasis=true"),
        ("agf-residual", {"initial_norm": 0.5}, "set activation=threshold"),
        ("sparsenet", {"sigma": 1e-300}, "sigma must be a number from 1e-06"),
        ("infomax", {"rate": "auto"}, "rate must be a number"),
    ],
)
def test_a_knob_that_could_not_act_is_refused(name, knobs, cause):
    with pytest.raises(gaborlab.Refusal, match=cause):
        configure(name, knobs)


def test_the_knobs_of_a_record_configure_the_same_method():
    method = configure("agf-residual", {"contrast": "relu(u-2)"})
    assert configure("agf-residual", vars(method)) == method


def test_samples_keep_all_their_features():
    assert configure("fastica", {}, 250).shape == (250, 250)
