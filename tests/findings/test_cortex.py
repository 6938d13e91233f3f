"""The comparison with the macaque follows the units' measures."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from gaborlab import load_run, measure_tuning
from site_builder.findings.cortex import Comparison, cortex, macaque
from site_builder.findings.receptive_fields import probe


def like_the_cells():
    return {
        name: np.repeat((cells.edges[1:] + cells.edges[:-1]) / 2, cells.counts)
        for name, cells in macaque().items()
    } | {"basis_half_width": np.full(50, 20.0)}


@pytest.fixture(scope="module")
def say(text_of, study_of):
    def say_(**changes):
        runs = load_run("ica_M192_logcosh").record, load_run("im_M128_lr0.01").record
        facts = cortex([Comparison(run, like_the_cells() | changes) for run in runs])
        return text_of(study_of(), "results/cortex.html", **facts)

    return say_


def test_the_gap_is_the_kolmogorov_smirnov_distance_on_the_bins():
    cells, values = macaque()["circular_variance"], np.random.default_rng(0).beta(2, 5, 200)
    binned = np.floor(10 * values) / 10 + 0.05
    recorded = like_the_cells()["circular_variance"]
    expected = stats.ks_2samp(binned.round(2), recorded.round(2)).statistic
    assert cells.gap(values) == pytest.approx(expected)
    assert cells.gap(recorded) == 0


def test_units_like_the_cells_match_them_and_others_do_not(say):
    assert "FastICA, Infomax cannot be told from the cells" in say()
    assert "31% are hardly selective" in say()
    sharp, broad = say(half_width=np.full(50, 8.0)), say(half_width=np.full(50, 70.0))
    assert "No method matches" in sharp
    assert "its units have narrower peaks" in sharp
    assert "all have clearly narrower peaks of tuning than the cells." in sharp
    assert "its units have broader peaks" in broad
    assert "its units are longer" in say(ny=np.full(50, 2.0))
    assert "its units vary less in selectivity" in say(circular_variance=np.full(50, 0.45))
    assert "vary more in selectivity" in say(circular_variance=np.tile([0.0, 1.0], 25))


def test_too_few_gabors_give_no_shape_and_so_no_match(say):
    text = say(nx=np.ones(3), ny=np.ones(3))
    assert "No method matches" in text
    assert "Only 2% of FastICA’s filters are Gabors" in text


def test_the_nearest_method_comes_first():
    record = load_run("ica_M192_logcosh").record
    near = Comparison(record, like_the_cells())
    far = replace(near, values=near.values | {"half_width": np.full(50, 70.0)})
    assert cortex([far, near])["ranked"] == [near, far]


def test_a_run_without_gabors_is_not_called_the_nearest(text_of, study_of):
    noise = Comparison(load_run("hebb_M192_B10000_lr0.01").record, like_the_cells())
    ica = Comparison(
        load_run("ica_M192_logcosh").record, noise.values | {"half_width": np.ones(50)}
    )
    text = text_of(study_of(), "results/cortex.html", **cortex([noise, ica]))
    assert "the nearest in tuning is FastICA" in text
    assert "proves little: Nonlinear Hebbian learning comes to 0.00" in text


def test_fasticas_filters_are_tuned_as_an_independent_check_found():
    _, values = probe(load_run("ica_M192_logcosh"))
    assert np.median(values["circular_variance"]) == pytest.approx(0.51, abs=0.03)
    assert np.median(values["half_width"]) == pytest.approx(15, abs=1)
    assert len(values["nx"]) / 192 == pytest.approx(0.3, abs=0.05)


def test_competition_sharpens_a_sparse_codes_tuning():
    run = load_run("sn_M256_nohomeo")
    fields, values = probe(run)
    cosines = [
        np.corrcoef(a.ravel(), b.ravel())[0, 1] for a, b in zip(fields, run.basis, strict=True)
    ]
    assert np.median(cosines) > 0.5
    assert np.median(values["half_width"]) < np.median(measure_tuning(run.basis).half_width)
