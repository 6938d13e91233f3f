import numpy as np
import pytest

from gaborlab import fit_gabors, measure_tuning
from gaborlab.analysis import GaborFits
from gaborlab.common.refusal import Refusal
from tests.analysis.test_gabor import in_node, planted

COLOURS = {
    "grey": [(1, 1, 1), (1, 0.8, 0.6)],
    "blue–orange": [(-1, 0, 1), (1, 1, -2)],
    "green–magenta": [(-1, 2, -1), (1, -1, 0)],
}
NAMES = np.repeat(list(COLOURS), 2).tolist() * 4
VECTORS = np.tile(np.concatenate(list(COLOURS.values())), (4, 1))
VECTORS /= np.linalg.norm(VECTORS, axis=1, keepdims=True)


def coloured(size, noise=0.0):
    tiles = planted(size, len(NAMES)).render()[..., None] * VECTORS[:, None, None]
    peaks = np.abs(tiles).max(axis=(1, 2, 3), keepdims=True)
    return tiles + noise * peaks * np.random.default_rng(0).normal(size=tiles.shape)


@pytest.mark.parametrize("size", [9, 16])
def test_planted_gabors_are_recovered_with_their_colours(size):
    clean, fits = coloured(size), fit_gabors(coloured(size, noise=0.003))
    assert fits.r2.min() > 0.98
    assert np.abs((fits.colour * VECTORS).sum(axis=1)).min() > 0.999
    np.testing.assert_allclose(fits.chroma, 1 - VECTORS.sum(axis=1) ** 2 / 3, atol=0.01)
    assert fits.colour_name.tolist() == NAMES
    assert fits.is_chromatic.tolist() == [name != "grey" for name in NAMES]
    assert np.square(fits.render() - clean).sum() < 1e-3 * np.square(clean).sum()


def test_r2_is_of_the_whole_tile():
    """A second pattern, in another colour, is not explained."""
    tiles = coloured(12) + 0.5 * np.roll(coloured(12), 2, axis=0)
    fits = fit_gabors(tiles)
    errors = np.square(tiles - fits.render()).mean(axis=(1, 2)).sum(axis=1)
    np.testing.assert_allclose(fits.r2, 1 - errors / tiles.var(axis=(1, 2)).sum(axis=1), atol=1e-4)
    assert np.median(fits.r2) < 0.95


def test_grey_tiles_measure_the_same_as_rgb():
    tiles = coloured(12, noise=0.05)[..., 0]
    rgb = np.stack([tiles] * 3, axis=-1)
    grey, fits = fit_gabors(tiles), fit_gabors(rgb)
    np.testing.assert_allclose(fits.r2, grey.r2, atol=1e-3)
    np.testing.assert_allclose(fits.colour, grey.colour)
    assert not (fits.is_chromatic | grey.is_chromatic).any()
    assert "chroma" in fits.columns().keys() - grey.columns().keys()
    np.testing.assert_allclose(measure_tuning(rgb).curves, measure_tuning(tiles).curves, atol=1e-4)


def test_a_first_layer_is_taken_in_each_librarys_order():
    layer = coloured(7)
    expected = fit_gabors(layer)
    for weights in (layer.transpose(0, 3, 1, 2), layer.transpose(1, 2, 3, 0)):
        np.testing.assert_allclose(fit_gabors(weights).render(), expected.render(), atol=1e-4)
    np.testing.assert_allclose(fit_gabors(layer[2]).colour, expected.colour[2:3])
    assert fit_gabors(layer[:0]).render().shape == (0, 7, 7, 3)
    with pytest.raises(Refusal, match="last axis of 3"):
        fit_gabors(np.ones((5, 7, 7, 4)))


def test_blank_and_flat_tiles_score_nothing():
    fits = fit_gabors([np.zeros((8, 8, 3)), np.ones((8, 8, 3)) * [1, 0, -1]])
    assert fits.r2.tolist() == [0, 0]
    assert fits.colour_name.tolist() == ["grey", "blue–orange"]


FIT = """
import { colourName } from "./web/shared/gabor-colour.js";
import { fitGabor, renderGabor } from "./web/shared/gabor.js";
console.log(JSON.stringify(given.map((rows) => {
  const shape = [rows.length, rows.length, 3];
  const fit = fitGabor(rows.flat(2), shape);
  return { ...fit, name: colourName(fit), drawn: [...renderGabor(fit, shape)] };
})));
"""


def test_the_javascript_twin_agrees():
    mixed = coloured(11, noise=0.03) + 0.3 * np.roll(coloured(11), 2, axis=0)
    tiles = np.concatenate([mixed, np.zeros((1, 11, 11, 3)), np.ones((1, 11, 11, 3)) * [1, 0, -1]])
    fits, answers = fit_gabors(tiles), in_node(FIT, tiles.tolist())
    theirs = {name: np.array([answer[name] for answer in answers]) for name in answers[0]}
    twin = GaborFits(11, **{name: theirs[name] for name in fits.parameters()})
    np.testing.assert_allclose(twin.colour, fits.colour, atol=1e-6)
    np.testing.assert_allclose(twin.chroma, fits.chroma, atol=1e-6)
    np.testing.assert_allclose(twin.r2, fits.r2, atol=1e-3)
    np.testing.assert_allclose(theirs["drawn"].reshape(tiles.shape), twin.render(), atol=1e-5)
    np.testing.assert_array_equal(theirs["name"], fits.colour_name)
    np.testing.assert_array_equal(theirs["kind"], fits.kind)
