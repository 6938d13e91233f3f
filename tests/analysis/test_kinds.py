import json
import shutil

import numpy as np
import pytest

from gaborlab import fit_gabors, load_run, measure_tuning, train
from gaborlab.store import FORMS, PUBLISHED, list_runs, read_record
from tests.analysis.test_gabor import CASES
from tests.store.synthetic import ROOT, in_node

ROWS, COLUMNS = np.indices((16, 16))


def bell(uniform, across, along):
    """A Gaussian at a random place and angle, and the distance across it."""
    right, down, angle = COLUMNS - uniform(3, 12), ROWS - uniform(3, 12), uniform(0, np.pi)
    a = right * np.sin(angle) + down * np.cos(angle)
    b = right * np.cos(angle) - down * np.sin(angle)
    return np.exp(-((a / across) ** 2 + (b / along) ** 2) / 2), a


def pixel(uniform):
    return 1.0 * (int(uniform(0, 256)) == 16 * ROWS + COLUMNS)


def blob(uniform):
    width = uniform(1, 4)
    return bell(uniform, width, width * uniform(1, 3))[0]


def centre_surround(uniform):
    width, ratio = uniform(0.7, 2.5), uniform(1.2, 4)
    centre, _ = bell(uniform, width, width)
    return centre - uniform(0.5, 1.1) * centre ** (1 / ratio**2) / ratio**2


def edge(uniform):
    width = uniform(0.9, 2.5)
    envelope, across = bell(uniform, width, width * uniform(1, 3))
    return envelope * across


def gabor(uniform):
    frequency = uniform(0.1, 0.35)
    width = uniform(0.35, 0.6) / frequency
    envelope, across = bell(uniform, width, width * uniform(1, 2))
    return envelope * np.cos(2 * np.pi * frequency * across + uniform(0, 7))


def planted(shape, noise=0.01):
    rng = np.random.default_rng(0)
    tiles = np.array([shape(rng.uniform) for _ in range(150)])
    tiles /= np.linalg.norm(tiles, axis=(1, 2), keepdims=True)
    return tiles + noise * rng.normal(size=tiles.shape)


@pytest.mark.parametrize(
    ("shape", "kinds"),
    [
        (pixel, {"pixel"}),
        (blob, {"blob"}),
        (centre_surround, {"blob", "pixel", "none"}),
        (edge, {"gabor"}),
        (gabor, {"gabor"}),
    ],
)
def test_planted_shapes_are_told_apart_though_all_fit_well(shape, kinds):
    fits = fit_gabors(planted(shape))
    assert np.median(fits.r2) > 0.9
    assert set(fits.kind) <= kinds


def test_noise_and_blank_tiles_are_of_no_kind():
    fits = fit_gabors([np.random.default_rng(0).normal(size=(16, 16)), 0 * ROWS])
    assert fits.kind.tolist() == ["none", "none"]
    assert fits.peak_frequency[1] == 0


@pytest.mark.parametrize("shape", [edge, gabor])
def test_peak_frequency_is_where_the_spectrum_peaks(shape):
    spectra = np.abs(np.fft.rfft2(planted(shape, noise=0), (256, 256)))
    down, right = np.divmod(spectra.reshape(len(spectra), -1).argmax(axis=1), 129)
    peaks = np.hypot(np.fft.fftfreq(256)[down], right / 256)
    np.testing.assert_allclose(fit_gabors(planted(shape)).peak_frequency, peaks, rtol=0.15)


def test_an_edge_has_the_shape_of_a_gaussians_derivative():
    assert np.median(fit_gabors(planted(edge)).nx) == pytest.approx(1 / (2 * np.pi), abs=0.02)


def test_ica_finds_pixels_in_white_noise_and_gabors_in_photographs():
    noise = np.random.default_rng(0).laplace(size=(20_000, 64))
    fits = fit_gabors(train("fastica", noise, steps=60).basis.reshape(-1, 8, 8))
    assert np.median(fits.r2) > 0.95
    assert set(fits.kind) == {"pixel"}
    assert load_run("ica_M192_logcosh").gabors.is_gabor.mean() > 0.9


@pytest.mark.parametrize("keep", FORMS)
def test_runs_stored_before_there_were_kinds_get_them(keep):
    folder = ROOT / "tests/store/format-1" / keep
    run = load_run(folder)
    assert read_record(folder) == run.record
    for kind in ("gabor", "blob", "pixel"):
        assert run.record.metrics[f"{kind}_share"] == np.mean(run.gabors.kind == kind)


def test_an_old_records_count_of_gabors_is_put_right(tmp_path):
    shutil.copytree(PUBLISHED / "ica_M256_logcosh", tmp_path / "old")
    stored = json.loads((tmp_path / "old/run.json").read_text())["metrics"]
    (record,), fits = list_runs(tmp_path), load_run(tmp_path / "old").gabors
    assert record.metrics["gabor_share"] == pytest.approx(fits.is_gabor.mean(), abs=1e-6)
    assert record.metrics["gabor_share"] < stored["gabor_share"]
    assert record.metrics["distinct_gabors"] == fits.is_gabor.sum()


def test_tuning_agrees_with_closed_forms():
    rows, columns = np.indices((32, 32)) - 15.5
    round_bell = np.exp(-(rows**2 + columns**2) / 8)
    tuning = measure_tuning([round_bell * columns, round_bell * (rows + columns), round_bell])
    np.testing.assert_allclose(tuning.peak_frequency, [1 / (4 * np.pi)] * 2 + [0], atol=0.002)
    assert tuning.orientation[:2].tolist() == [90, 45]
    np.testing.assert_allclose(tuning.curves[0], np.sin(np.radians(range(0, 180, 5))), atol=1e-3)
    np.testing.assert_allclose(tuning.circular_variance, [2 / 3, 2 / 3, 1], atol=0.005)
    np.testing.assert_allclose(tuning.half_width, [45, 45, 180], atol=0.1)
    np.testing.assert_allclose(tuning.uniform, [0, 0, 1], atol=1e-4)


TUNING = """
import { circularVariance, halfWidth, measureTuning } from "./web/shared/gabor-tuning.js";
console.log(JSON.stringify(given.map((rows) => {
  const { curve, ...rest } = measureTuning(rows.flat(), rows.length);
  const widths = { circular_variance: circularVariance(curve), half_width: halfWidth(curve) };
  return { curves: curve, ...rest, ...widths };
})));
"""


def test_the_javascript_twin_finds_the_same_tuning():
    tiles = np.concatenate([CASES["tiles"], planted(blob)[:5], [0 * ROWS]])
    tuning, answers = measure_tuning(tiles), in_node(TUNING, tiles.tolist())
    for name in answers[0]:
        theirs = [answer[name] for answer in answers]
        np.testing.assert_allclose(theirs, getattr(tuning, name), 1e-3, 1e-3, err_msg=name)
