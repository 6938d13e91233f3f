"""The commands that make runs of other things, guard them, and tabulate them."""

import io
import shlex
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from gaborlab import Refusal, load_run, sample_patches
from gaborlab.store import plain_arrays
from gaborlab.store.table import write_csv
from gaborlab.training.measuring import measure_file
from gaborlab.training.reproduction import command_for, with_every_knob
from tests.command_line import gaborlab, refusal

SMALL = shlex.split("--images samples --set patches=2000 --set dims=6 --set patch_size=4")


@pytest.fixture(scope="module")
def published():
    return load_run("ica_M192_logcosh")


def test_a_different_run_is_replaced_only_on_request_and_divergence_is_a_failure(tmp_path):
    sound = ["run", "infomax", *SMALL, "--set", "steps=50", "--out", tmp_path]
    gaborlab(*sound)
    gaborlab(*sound)
    assert "differs in rate" in refusal(*sound, "--set", "rate=50")
    assert "differs in method" in refusal("run", "agf", *sound[2:])
    assert load_run(tmp_path).record.knobs["rate"] == 0.01
    done = gaborlab(*sound, "--set", "rate=50", "--replace", status=1)
    assert not done.stdout
    assert f"diverged at step {load_run(tmp_path).diverged_at}" in done.stderr


def test_a_table_of_samples_is_unmixed_and_its_command_repeats_it(tmp_path):
    sources = np.random.default_rng(0).laplace(size=(4000, 3))
    mixed = sources @ [[1, 2, 0], [0, 1, 3], [1, 0, 1]] * [1, 1, 1e5]
    pd.DataFrame(mixed, columns=["a", "b", "c"]).to_csv(tmp_path / "x.csv")
    done = gaborlab("run", "fastica", "--samples", "x.csv", "--out", "run", cwd=tmp_path)
    assert "Gabor" not in done.stdout
    run = load_run(tmp_path / "run")
    assert np.abs(np.corrcoef(sources.T, run.transform(mixed).T)[:3, 3:]).max(axis=1).min() > 0.99
    assert plain_arrays(run)["basis"].shape == (3, 3)
    gaborlab(*shlex.split(command_for(with_every_knob(run.record)))[1:], cwd=tmp_path)


def test_square_samples_are_tiles_and_a_site_takes_runs_of_every_origin(tmp_path, published):
    np.save(tmp_path / "patches.npy", sample_patches("samples", 3000, size=6).T)
    np.save(tmp_path / "plain.npy", np.random.default_rng(0).laplace(size=(300, 5)))
    np.save(tmp_path / "bank.npy", published.basis[:8])
    for name in ("patches", "plain"):
        words = ["--samples", f"{name}.npy", "--set", "steps=3", "--out", f"runs/{name}"]
        gaborlab("run", "fastica", *words, cwd=tmp_path)
    assert "8 filters" in gaborlab("measure", "bank.npy", "--out", "runs/m", cwd=tmp_path).stdout
    assert load_run(tmp_path / "runs/patches").basis.shape == (36, 6, 6)
    gaborlab("site", "--runs", "runs", cwd=tmp_path)
    assert "method-measured" in (tmp_path / "_site/01-sparse-coding/index.html").read_text()
    lines = gaborlab("table", "runs", cwd=tmp_path).stdout.splitlines()
    assert [line.split()[:2] for line in lines] == [
        ["name", "method"],
        ["m", "measured"],
        ["patches", "fastica"],
        ["plain", "fastica"],
    ]


@pytest.mark.parametrize(
    "lay_out",
    [
        lambda bank: bank,
        lambda bank: bank[:, None],
        lambda bank: np.moveaxis(bank, 0, -1)[:, :, None],
        lambda bank: bank.reshape(len(bank), -1),
        lambda bank: bank.reshape(len(bank), -1).T,
    ],
    ids=["stack", "PyTorch", "Keras", "rows", "columns"],
)
@pytest.mark.parametrize("count", [16, 20, 64])
def test_a_bank_is_measured_alike_in_any_layout(lay_out, count, published, tmp_path):
    np.save(tmp_path / "bank.npy", lay_out(published.basis[:count]))
    run = measure_file(tmp_path / "bank.npy")
    np.testing.assert_array_equal(run.basis, published.basis[:count])
    assert np.median(np.abs(run.r2 - published.r2[:count])) < 0.01


@pytest.mark.parametrize(
    ("bank", "cause"),
    [
        (np.ones((5, 3, 4)), "not that of square"),
        (np.ones((0, 4, 4)), "no filters"),
        (np.full((2, 4, 4), np.nan), "NaN"),
        (np.zeros((2, 4, 4)), "all zero"),
        (np.ones((2, 99, 99)), "side 99"),
    ],
)
def test_a_bank_that_is_unclear_is_refused(bank, cause, tmp_path):
    np.save(tmp_path / "bank.npy", bank)
    with pytest.raises(Refusal, match=cause):
        measure_file(tmp_path / "bank.npy")


def test_a_bank_that_could_lie_either_way_is_read_by_rows_with_a_word(tmp_path, caplog):
    np.save(tmp_path / "bank.npy", np.random.default_rng(0).normal(size=(16, 25)))
    assert measure_file(tmp_path / "bank.npy").basis.shape == (16, 5, 5)
    assert "Taking the first" in caplog.text


def test_text_stays_text_in_a_table_and_numbers_stay_numbers(published, tmp_path):
    names = ["=1+1", "007", "2024-01-05", "NA", "1e3", "'quoted", 'é, "plain"']
    write_csv([replace(published.record, name=name) for name in names], tmp_path / "runs.csv")
    table = pd.read_csv(tmp_path / "runs.csv")
    assert list(table["name"]) == [*(f"'{name}" for name in names[:-1]), names[-1]]
    assert set(table["contrast"]) == {"'-log(cosh(u))"}
    assert table["median_r2"][0] == published.record.metrics["median_r2"]
    assert (table["dims"].dtype, table["whiten"].dtype) == (np.int64, bool)


def test_a_table_grows_but_an_edited_one_is_kept(published, tmp_path):
    records, path = [published.record, load_run("sn_M256_nohomeo").record], tmp_path / "runs.csv"
    write_csv(records[:1], path)
    write_csv(records, path)
    edited = path.read_bytes().replace(b"fastica", b"my note")
    assert len(pd.read_csv(io.BytesIO(edited))) == 2
    path.write_bytes(edited)
    with pytest.raises(Refusal, match="--replace"):
        write_csv(records, path)
    assert path.read_bytes() == edited
