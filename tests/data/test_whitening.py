import tracemalloc

import numpy as np
import pytest
from sklearn.decomposition import PCA

from gaborlab.common.refusal import Refusal
from gaborlab.data import blocks
from gaborlab.data.patches import Patches, patch_grid, sample_patches
from gaborlab.data.whitening import principal_components


@pytest.fixture(scope="module")
def patches(samples):
    return sample_patches(samples, 10_000, 6)


def covariance(z):
    return np.cov(z.T, bias=True)


def test_components_agree_with_scikit_learn(patches):
    ours, theirs = principal_components(patches), PCA().fit(patches.astype(np.float64))
    np.testing.assert_allclose(ours.variances, theirs.explained_variance_, rtol=2e-4)
    np.testing.assert_allclose(np.abs(ours.axes @ theirs.components_.T), np.eye(36), atol=1e-6)


def test_signs_do_not_depend_on_the_order_or_the_sign_of_the_samples(patches):
    np.testing.assert_allclose(
        principal_components(-patches[::-1]).axes, principal_components(patches).axes, atol=1e-6
    )


def test_whitened_samples_are_white_down_to_the_floor(patches):
    components = principal_components(patches)
    expected = np.minimum(components.variances / (0.01 * components.variances[0]), 1)
    assert 0 < (expected < 1).sum() < 36
    z = components.space(36, floor=0.01).project(patches)
    np.testing.assert_allclose(covariance(z), np.diag(expected), atol=1e-4)


def test_the_unwhitened_form_keeps_the_spectrum_at_unit_mean_variance(patches):
    components = principal_components(patches)
    z = components.space(10, whiten=False).project(patches)
    kept = components.variances[:10]
    np.testing.assert_allclose(covariance(z), np.diag(kept / kept.mean()), atol=1e-4)


def test_filters_analyse_and_basis_functions_rebuild(patches):
    space = principal_components(patches).space(36)
    z, centred = space.project(patches), patches - space.mean
    np.testing.assert_allclose(centred @ space.filters(np.eye(36)).T, z, atol=1e-3)
    np.testing.assert_allclose(z @ space.basis_functions(np.eye(36)), centred, atol=1e-4)


def test_more_dimensions_than_the_rank_are_refused(patches):
    components = principal_components(np.hstack([patches[:, :5], patches[:, :5]]))
    assert len(components.space(5).scales) == 5
    with pytest.raises(Refusal, match="only 5 independent directions"):
        components.space(6)


@pytest.mark.parametrize("cores", [1, 3])
def test_patches_that_are_never_held_give_the_same_bits(samples, patches, monkeypatch, cores):
    held = principal_components(patches)
    np.testing.assert_array_equal(held.mean, patches.mean(axis=0, dtype=np.float64))
    z = held.space(20).project(patches)
    monkeypatch.setattr(blocks, "usable_cores", lambda: cores)
    cut = Patches(patch_grid(samples, 6), 10_000, seed=0)
    np.testing.assert_array_equal(principal_components(cut).space(20).project(cut), z)


def test_the_raw_patches_are_not_held(samples, monkeypatch):
    monkeypatch.setattr(blocks, "usable_cores", lambda: 2)
    cut = Patches(patch_grid(samples, 8), 300_000, seed=0)
    tracemalloc.start()
    principal_components(cut).space(4).project(cut)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 * 300_000 * 64 / 3
