from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from gaborlab.analysis import GaborFits, fit_gabors
from gaborlab.common.refusal import Refusal
from tests.store.synthetic import in_node

CASES = np.load(Path(__file__).parent / "gabor_tiles.npz")


def planted(size, count=60):
    uniform = np.random.default_rng(size).uniform
    return GaborFits(
        size=size,
        r2=np.ones(count),
        x=uniform(0.25, 0.7, count) * size,
        y=uniform(0.25, 0.7, count) * size,
        orientation=uniform(2, 178, count),
        frequency=uniform(0.15, 0.35, count),
        sigma_across=uniform(0.14, 0.2, count) * size,
        sigma_along=uniform(0.15, 0.3, count) * size,
        amplitude=uniform(0.5, 2, count),
        phase=uniform(-3, 3, count),
    )


def test_learned_tiles_score_as_well_as_with_a_slow_reference_fit():
    fits = fit_gabors(CASES["tiles"])
    assert (fits.r2 >= CASES["r2"] - 0.02).mean() >= 0.97


def test_r2_is_that_of_the_reported_function_about_the_tiles_mean():
    tiles = CASES["tiles"]
    fits = fit_gabors(tiles)
    explained = 1 - np.square(fits.render() - tiles).mean(axis=(1, 2)) / tiles.var(axis=(1, 2))
    np.testing.assert_allclose(fits.r2, explained, atol=1e-4)


@pytest.mark.parametrize("size", [7, 8, 16, 21, 32, 64])
def test_planted_gabors_are_recovered_at_any_size(size):
    truth = planted(size)
    fits = fit_gabors(truth.render())
    for name, values in truth.parameters().items():
        np.testing.assert_allclose(getattr(fits, name), values, atol=0.01, err_msg=name)


@pytest.mark.parametrize(("x", "y"), [(0, 8), (15, 15), (7, -1), (16, 3)])
def test_gabors_centred_on_or_past_an_edge_are_fitted(x, y):
    tiles = replace(planted(16), x=np.full(60, x), y=np.full(60, y)).render()
    assert fit_gabors(tiles).r2.min() > 0.98


def test_orientation_is_that_of_the_stripes_as_they_are_seen():
    rows, columns = np.indices((16, 16)) - 7.5
    envelope = np.exp(-(rows**2 + columns**2) / 18)
    vertical, horizontal, rising = (envelope * np.cos(t) for t in (columns, rows, rows + columns))
    fits = fit_gabors([vertical, horizontal, rising])
    assert np.abs(np.sin(np.radians(fits.orientation - [90, 0, 45]))).max() < 1e-3
    np.testing.assert_allclose([fits.nx[0], fits.ny[0]], 3 / (2 * np.pi), rtol=0.01)


def test_a_wide_envelope_is_a_gabor_but_not_a_localised_one():
    fits = fit_gabors(replace(planted(16, 2), sigma_along=np.array([4.8, 5.2])).render())
    assert fits.is_gabor.tolist() == [True, True]
    assert fits.is_localised.tolist() == [True, False]


def test_white_noise_scores_little():
    noise = np.random.default_rng(0).normal(size=(100, 16, 16))
    assert np.median(fit_gabors(noise).r2) == pytest.approx(0.08, abs=0.015)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("size", [1, 2, 3, 16])
def test_awkward_tiles_give_finite_fits(size):
    rows, columns = np.indices((size, size))
    spot, chessboard = (rows + columns == 0), (rows + columns) % 2 - 0.5
    fits = fit_gabors([0 * rows, 0 * rows + 0.1, spot, chessboard, rows, 1000 + chessboard])
    assert all(np.isfinite(values).all() for values in fits.parameters().values())
    assert fits.r2[:2].tolist() == fits.amplitude[:2].tolist() == [0, 0]
    assert size == 1 or fits.r2[2:4].min() > 0.98


@pytest.mark.parametrize("scale", [1e-200, -1, 1e200])
def test_scale_and_sign_make_no_difference(scale):
    tiles = CASES["tiles"][:20].astype(float)
    np.testing.assert_allclose(fit_gabors(tiles * scale).r2, fit_gabors(tiles).r2, atol=1e-4)


def test_one_tile_and_none_are_accepted():
    assert fit_gabors(CASES["tiles"][0].tolist()).r2.shape == (1,)
    assert fit_gabors(np.empty((0, 8, 8))).render().shape == (0, 8, 8)


@pytest.mark.parametrize(
    ("tiles", "cause"),
    [
        (np.ones((3, 8, 9)), r"shape is \(3, 8, 9\)"),
        (np.ones(256), r"shape is \(256,\)"),
        ([np.eye(2), np.eye(2) * np.nan], "Tile 1 holds NaN"),
    ],
)
def test_what_is_not_tiles_is_refused(tiles, cause):
    with pytest.raises(Refusal, match=cause):
        fit_gabors(tiles)


FIT = """
import { fitGabor, isGabor, isLocalised, renderGabor } from "./web/shared/gabor.js";
console.log(JSON.stringify(given.map((rows) => {
  const [fit, size] = [fitGabor(rows.flat(), [rows.length, rows.length]), rows.length];
  const flags = { is_gabor: isGabor(fit), is_localised: isLocalised(fit, size) };
  return { ...fit, ...flags, drawn: [...renderGabor(fit, [size, size])] };
})));
"""


@pytest.mark.parametrize(
    "tiles",
    [
        CASES["tiles"],
        planted(9).render(),
        planted(32, 10).render(),
        np.ones((2, 4, 4)).cumsum(0) - 1,
    ],
    ids=["learned", "9 pixels", "32 pixels", "flat"],
)
def test_the_javascript_twin_agrees(tiles):
    fits, answers = fit_gabors(tiles), in_node(FIT, tiles.tolist())
    theirs = {name: np.array([answer[name] for answer in answers]) for name in answers[0]}
    twin = GaborFits(fits.size, **{name: theirs[name] for name in fits.parameters()})
    np.testing.assert_allclose(theirs["drawn"].reshape(tiles.shape), twin.render(), atol=1e-5)
    np.testing.assert_array_equal(theirs["is_gabor"], twin.is_gabor)
    np.testing.assert_array_equal(theirs["is_localised"], twin.is_localised)
    np.testing.assert_array_equal(theirs["kind"], twin.kind)
    for name in ("peak_frequency", "nx", "ny"):
        np.testing.assert_allclose(theirs[name], getattr(twin, name), atol=2e-3, err_msg=name)
    # Float32 and float64 can part ways at a fork, so a few tiles may end in different minima.
    assert np.isclose(twin.r2, fits.r2, atol=1e-3).mean() >= 0.98
    for name, values in fits.parameters().items():
        assert np.isclose(theirs[name], values, rtol=0.01, atol=0.01).mean() >= 0.95, name
