import numpy as np
import pytest
from scipy import stats

from gaborlab import Refusal, load_images, train
from gaborlab.data.controls import split, with_control
from gaborlab.data.image_set import ImageSet
from gaborlab.data.spectral import whiten_spectrum
from gaborlab.training.held_out import with_held_out
from tests.store.synthetic import paths_of, run_of, space_of


@pytest.fixture(scope="module")
def photographs():
    crops = [image[:200, :255] for image in load_images("samples").images[:3]]
    return whiten_spectrum(ImageSet("crops", crops))


def test_scrambling_keeps_the_spectrum_and_loses_the_heavy_tails(photographs):
    scrambled = with_control(photographs, "scrambled", seed=0)
    for before, after in zip(photographs.images, scrambled.images, strict=True):
        np.testing.assert_allclose(abs(np.fft.fft2(after)), abs(np.fft.fft2(before)), atol=0.01)
        assert abs(stats.kurtosis(after, axis=None)) < 0.3 < 2 < stats.kurtosis(before, axis=None)
    assert with_control(photographs, "scrambled", seed=1).fingerprint != scrambled.fingerprint


def test_white_noise_keeps_the_heavy_tails_and_loses_the_correlations(photographs):
    noise = with_control(photographs, "white-noise", seed=0)
    assert [image.shape for image in noise.images] == [(200, 255)] * 3
    assert noise.statistics["kurtosis"] == pytest.approx(photographs.statistics["kurtosis"], 0.1)
    for pixels in (noise.pixels, noise.pixels**2):
        assert abs(np.corrcoef(pixels[1:], pixels[:-1])[0, 1]) < 0.01


def test_held_out_images_are_spread_through_the_set_and_never_trained_on():
    images = ImageSet("ten", [np.full((2, 2), place, np.float32) for place in range(10)])
    trained, held = ([int(image[0, 0]) for image in part.images] for part in split(images, 2))
    assert (trained, held) == ([0, 1, 3, 4, 5, 6, 8, 9], [2, 7])
    with pytest.raises(Refusal, match="leaves none of 10"):
        split(images, 10)


def test_held_out_measures_are_those_of_the_new_samples():
    axes = np.eye(4, dtype=np.float32)[None, :3]
    run = run_of(axes, space_of(4, 4), order="discovery", outputs=axes[0])
    samples = np.random.default_rng(0).uniform(-1, 1, (50_000, 4)).astype(np.float32)
    run = with_held_out(run, "relu(u)", samples)
    np.testing.assert_allclose(run.per_unit["held_out_kurtosis"], -1.2, atol=0.02)
    # Three of the four axes are reconstructed on their positive side alone.
    assert run.record.metrics["held_out_residual"] == pytest.approx(2.5 / 4, abs=0.01)


def test_a_run_with_no_outputs_has_no_held_out_residual():
    run = run_of(paths_of("smooth", 2, 3, 4), space_of(4, 4))
    samples = np.random.default_rng(0).normal(size=(100, 4)).astype(np.float32)
    assert "held_out_residual" not in with_held_out(run, "u^4", samples).record.metrics


def test_sequential_neurons_activate_when_their_utility_adds_up_to_the_threshold():
    samples = np.random.default_rng(0).laplace(size=(4000, 4))
    knobs = {"sequential": True, "activation": "threshold", "alpha": 3, "units": 4, "steps": 400}
    for norm in (1e-2, 1e-4):
        trained = train("agf", samples, initial_norm=norm, **knobs)
        times = trained.per_unit["activated_at"]
        expected = -np.log(norm) / (0.02 * trained.per_unit["utility"].max())
        assert times[times > 0].min() == pytest.approx(expected, rel=0.1)
    with pytest.raises(Refusal, match="sequential=true"):
        train("agf", samples, activation="threshold")
