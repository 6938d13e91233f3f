"""The published runs: complete, within their budget, and in line with an independent check."""

from dataclasses import asdict

import numpy as np
import pytest

import gaborlab
from gaborlab.battery.spec import read_battery
from gaborlab.store import PUBLISHED, list_runs, read_record
from gaborlab.training.reproduction import with_every_knob


def metrics(name):
    return read_record(PUBLISHED / name).metrics


def test_the_folder_holds_exactly_what_the_batteries_describe():
    files = (PUBLISHED.parent / "batteries").glob("*.toml")
    jobs = [job for file in files for job in read_battery(file)]
    wanted = {job.name: (asdict(job.method), job.tags, job.keep) for job in jobs}
    records = map(with_every_knob, list_runs())
    assert {run.name: (run.knobs, run.tags, run.keep) for run in records} == wanted


def test_the_folder_is_within_30_mib():
    files = [path for path in PUBLISHED.rglob("*") if path.is_file()]
    assert sum(file.stat().st_size for file in files) <= 30 * 2**20


@pytest.mark.parametrize(
    ("name", "figures"),
    [
        ("sn_M256_nohomeo", {"median_r2": 0.93}),
        ("sn_M256", {"median_r2": 0.28, "gabor_share": 0.36, "median_gain": 0.08}),
        ("ica_M192_logcosh", {"median_r2": 0.95, "filter_r2": 0.74}),
        ("pp_M192_logcosh", {"median_r2": 0.86, "localised_share": 0.49}),
        ("hebb_M192_B10000_lr0.01", {"median_r2": 0.34}),
        ("im_M128_lr0.01", {"median_r2": 0.93}),
        (
            "agfrec_M64_relu_a2.0",
            {"median_r2": 0.58, "final_residual": 0.21, "first_r2": 0.80, "last_r2": 0.31},
        ),
        (
            "agfiter_M64_signed_a2.0",
            {"median_r2": 0.36, "final_residual": 0.12, "first_r2": 0.87, "last_r2": 0.28},
        ),
        (
            "gpp_M192_logcosh_lr0.3",
            {"median_r2": 0.86, "localised_share": 0.53, "mean_converged": 0.9},
        ),
    ],
)
def test_figures_are_those_of_an_independent_implementation(name, figures):
    assert {key: metrics(name)[key] for key in figures} == pytest.approx(figures, abs=0.04)


def test_independent_neurons_match_it_over_five_seeds():
    names = ["agf2_M128_abs_a2.5", *(f"agf2_M128_abs_a2.5_seed{seed}" for seed in range(1, 5))]
    assert np.median([metrics(name)["median_r2"] for name in names]) == pytest.approx(
        0.95, abs=0.04
    )


@pytest.mark.needs_data("olshausen")
def test_a_run_from_a_gpu_is_reproduced_from_its_record_on_the_cpu():
    published = gaborlab.load_run("im_M64_lr0.01")
    basis = gaborlab.train("infomax", "olshausen", **published.record.knobs).basis
    ours, theirs = basis[published.per_unit["index"]], published.basis.reshape(64, -1)
    cosines = (ours * theirs).sum(1) / np.linalg.norm(ours, axis=1) / np.linalg.norm(theirs, axis=1)
    assert np.median(cosines) > 0.99
