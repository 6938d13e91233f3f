"""The units in which samples were measured change nothing but the units of the answer."""

import numpy as np
import pytest

import gaborlab
from gaborlab.data.flattened import are_patches
from gaborlab.data.spectral import whiten_spectrum
from gaborlab.data.whitening import principal_components
from gaborlab.methods import configure, method_named
from gaborlab.training.preparation import defaults_for_samples, prepare_samples


def planted(seed, count=None):
    rng = np.random.default_rng(seed)
    count = count or rng.integers(2, 7)
    sources = rng.laplace(size=(5000, count))
    return sources, sources @ rng.normal(size=(count, count)), 10 ** rng.uniform(-6, 6, count)


def prepared(name, samples):
    knobs = defaults_for_samples(method_named(name), samples)
    return prepare_samples(configure(name, knobs, samples.shape[1]), samples)


@pytest.mark.parametrize("name", ["fastica", "sparsenet"])
@pytest.mark.parametrize("count", [3, 16])
def test_the_method_sees_the_same_numbers_and_answers_in_the_given_units(name, count):
    _, mixed, units = planted(0, count)
    plain, scaled = prepared(name, mixed), prepared(name, (mixed + 50) * units)
    np.testing.assert_allclose(scaled.samples, plain.samples, atol=1e-3)
    space, z, identity = scaled.space, scaled.samples, np.eye(count)
    rebuilt = z @ space.basis_functions(identity) + space.mean
    np.testing.assert_allclose(rebuilt / units, mixed + 50, atol=1e-3)
    centred = (mixed + 50) * units - space.mean
    np.testing.assert_allclose(centred @ space.filters(identity).T, z, atol=1e-3)


def test_a_source_that_is_faint_in_every_column_is_whitened_too():
    sources, _, _ = planted(0, 3)
    z = prepared("fastica", sources @ [[1, 1, 1], [0, 1e-3, 0], [0, 0, 1e-3]]).samples
    np.testing.assert_allclose(np.cov(z.T, bias=True), np.eye(3), atol=1e-3)


@pytest.mark.parametrize("factor", [0.01, 255])
def test_sparse_coding_of_patches_does_not_depend_on_their_scale(samples, factor):
    patches = gaborlab.sample_patches(samples, 1000, 4)
    plain, scaled = (
        gaborlab.train("sparsenet", patches * each, steps=20, inference_steps=10, backend="numpy")
        for each in (1, factor)
    )
    np.testing.assert_allclose(scaled.basis / factor, plain.basis, atol=1e-3)
    assert np.abs(plain.basis - plain.history[0]).max() > 0.1


def test_patches_keep_their_common_unit_and_their_floor(samples):
    patches = gaborlab.sample_patches(samples, 2000, 12)
    expected = principal_components(patches).space(144).project(patches)
    np.testing.assert_array_equal(prepared("fastica", patches).samples, expected)


@pytest.mark.parametrize("size", [4, 8, 16])
def test_patches_are_told_from_mixtures(samples, size):
    for seed in range(5):
        for images in (samples, whiten_spectrum(samples)) if seed == 0 else [samples]:
            assert are_patches(gaborlab.sample_patches(images, 500, size, seed))
        _, mixed, units = planted(seed, size**2)
        assert not are_patches(mixed)
        assert not are_patches(mixed * np.sort(units))


def test_a_constant_column_is_no_direction():
    _, mixed, _ = planted(0, 3)
    with pytest.raises(gaborlab.Refusal, match="only 3 independent directions"):
        prepared("fastica", np.c_[mixed, np.full(5000, 1e9 / 3)])


@pytest.mark.parametrize("factor", [1e-200, 1e40, 1e200])
def test_scales_that_the_answer_cannot_hold_are_refused(factor):
    with pytest.raises(gaborlab.Refusal, match=r"Column 1 .* Rescale"):
        prepared("fastica", planted(0, 2)[1] * [1, factor])
