import math

import numpy as np
import pytest
from scipy import stats

from gaborlab.analysis.directions import cluster_labels, count_distinct
from gaborlab.analysis.projections import HISTOGRAM_EDGES, gaussian_expectation, projection_measures
from gaborlab.data.whitening import Space
from gaborlab.store import encode, load_run, save
from tests.store.synthetic import paths_of, run_of, space_of
from wgsl import compile_objective


def pointing(degrees):
    """Unit vectors in the first plane of four dimensions; NaN gives a zero vector."""
    angles = np.radians(np.array(degrees, float))
    vectors = np.stack([np.cos(angles), np.sin(angles), 0 * angles, 0 * angles], axis=-1)
    return np.nan_to_num(vectors).astype(np.float32)


# A column for each unit. They settle at checkpoints 3 (having strayed), 1, 0 (signs aside) and 1.
SETTLING = [[0, 90, 180, 30], [0, 20, 0, 10], [40, 10, 180, 0], [0, 0, 0, 0]]


def test_units_are_shown_in_the_order_that_they_settled_for_good():
    run = run_of(pointing(SETTLING), space_of(4, 4), per_unit={"label": np.arange(4) * 10})
    assert run.per_unit["index"].tolist() == [2, 3, 1, 0]
    assert run.per_unit["label"].tolist() == [20, 30, 10, 0]
    assert run.per_unit["settled_at"].tolist() == [1, 4, 4, 16]
    assert run.curves["settled"].tolist() == [1, 3, 3, 4]
    assert run.curves["distinct"].tolist() == [3, 1, 2, 1]
    expected = run.space.basis_functions(pointing(SETTLING)[0, [2, 3, 1, 0]])
    np.testing.assert_allclose(run.basis_at(0).reshape(4, 16), expected, atol=1e-6)


def test_discovery_order_is_the_order_of_training():
    run = run_of(pointing(SETTLING), space_of(4, 4), order="discovery")
    assert run.per_unit["index"].tolist() == [0, 1, 2, 3]


def test_clusters_are_greedy_and_do_not_chain():
    directions = pointing([90, 0, 20, 40, 200, np.nan, 42])
    assert cluster_labels(directions).tolist() == [2, 0, 0, 1, 0, -1, 1]
    assert count_distinct(directions) == 3


def test_projection_measures_agree_with_scipy():
    samples = np.random.default_rng(0).standard_t(3, size=(20_000, 3)).astype(np.float32) + 1
    filters = np.array([[0.6, 0.8, 0], [0, 0, 1], [0, 0, 0]], np.float32)
    measures = projection_measures(filters, samples, compile_objective("abs(u)^3/3"))
    for unit, u in enumerate((filters[:2] @ samples.T).astype(float)):
        standard = stats.zscore(u)
        assert measures["variance"][unit] == pytest.approx(u.var(), rel=1e-4)
        assert measures["kurtosis"][unit] == pytest.approx(stats.kurtosis(u), rel=1e-4)
        assert measures["expected_contrast"][unit] == pytest.approx(np.mean(abs(u) ** 3) / 3, 1e-4)
        assert measures["tail_mass"][unit] == np.mean(abs(standard) > 3)
        counts = np.histogram(standard, HISTOGRAM_EDGES)[0]
        assert np.abs(measures["histograms"][unit] - counts).max() <= 1
    assert np.isnan(measures["kurtosis"][2])


@pytest.mark.parametrize(
    ("text", "value"),
    [("u^4/4", 0.75), ("exp(-u^2/2)", 0.5**0.5), ("[abs(u) > 3]", math.erfc(3 / 2**0.5))],
)
def test_gaussian_values_agree_with_closed_forms(text, value):
    assert gaussian_expectation(compile_objective(text)) == pytest.approx(value, rel=1e-5)


def test_the_summary_counts_gabors_and_their_orientations():
    rows, columns = np.indices((16, 16)) - 7.5
    vertical = np.cos(columns) * np.exp(-(rows**2 + columns**2) / 12)
    long = np.cos(columns) * np.exp(-(columns**2) / 12)
    noise = np.random.default_rng(0).normal(size=(4, 16, 16))
    final = np.array([vertical, -2 * vertical, vertical.T, long])
    units = np.array([noise, final], np.float32).reshape(2, 4, 256)
    run = run_of(units, Space.of_pixels(256), order="discovery", outputs=units[0])
    expected = {"gabor_share": 1, "localised_share": 0.75, "vertical": 3, "horizontal": 1}
    assert run.record.metrics.items() >= (expected | {"distinct": 3, "largest_cluster": 2}).items()
    assert run.curves["median_r2"] == pytest.approx([0.08, 1], abs=0.04)
    assert run.record.metrics["output_r2"] < 0.15
    np.testing.assert_allclose(run.gabors.render(), run.basis, atol=0.05)
    assert "first_component" not in run.per_unit


def test_filters_rather_than_basis_functions_are_what_the_samples_are_projected_on():
    units, filters = (paths_of("smooth", 3, 4, 9, seed) for seed in (0, 1))
    with_both = run_of(units, space_of(9, 4), order="discovery", filters=filters)
    filters_alone = run_of(filters, space_of(9, 4), order="discovery")
    assert with_both.per_unit["kurtosis"].tolist() == filters_alone.per_unit["kurtosis"].tolist()
    assert with_both.record.metrics["filter_r2"] == filters_alone.record.metrics["filter_r2"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("begun", [0, 2])
def test_a_run_that_diverged_is_measured_over_the_units_that_it_began(begun, tmp_path):
    units = paths_of("noisy", 1, 5, 9) * np.float32(1e36)
    units[:, begun:] = 0
    broken = {"outputs": units[0] * np.nan, "curves": {"objective": np.array([np.inf])}}
    run = run_of(
        units, space_of(9, 4), "discovery", compile_objective("u^4"), diverged_at=2, **broken
    )
    save(encode(run, "compact"), tmp_path)
    run = load_run(tmp_path)
    assert (run.record.diverged_at, run.record.metrics["final_objective"]) == (2, None)
    assert run.record.metrics["distinct"] == begun
    median = pytest.approx(run.r2[:2].mean(), abs=1e-5) if begun else None
    assert run.record.metrics["median_r2"] == median
    assert run.per_unit["settled_at"][begun:].tolist() == [-1] * (5 - begun)
    assert np.isfinite(run.basis).all()
    assert run.outputs is None
