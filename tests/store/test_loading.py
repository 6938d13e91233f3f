import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from gaborlab.common.refusal import Refusal
from gaborlab.store import FORMS, encode, is_run, list_runs, load_run, loading, save
from tests.store.synthetic import cosines, synthetic_run

FORMAT_1 = Path(__file__).parent / "format-1"


@pytest.fixture(scope="module")
def encoded():
    return encode(synthetic_run(), "compact")


@pytest.fixture
def folder(encoded, tmp_path):
    save(encoded, tmp_path / "run")
    return tmp_path / "run"


def edit_record(folder, **changes):
    record = json.loads((folder / "run.json").read_text()) | changes
    (folder / "run.json").write_text(json.dumps({k: v for k, v in record.items() if v != "drop"}))


@pytest.mark.parametrize("keep", FORMS)
def test_runs_of_the_first_format_still_open(keep):
    """These files were written once, by the first release. Never write them again."""
    run, expected = load_run(FORMAT_1 / keep), np.load(FORMAT_1 / "expected.npz")
    assert (run.record.method, run.record.keep) == ("gradient-pursuit", keep)
    assert run.record.images["name"] == "samples"
    np.testing.assert_array_equal(run.steps, expected["steps"])
    np.testing.assert_array_equal(run.r2, expected["r2"])
    np.testing.assert_array_equal(run.per_unit["iterations"], expected["iterations"])
    np.testing.assert_allclose(run.gabors.render(), expected["fits"], atol=1e-6)
    if keep != "metrics":
        assert cosines(run.basis, expected["history"][-1]).min() >= 0.999
        assert cosines(run.filters, expected["filters"]).min() >= 0.999
        np.testing.assert_array_equal(run.histograms, expected["histograms"])
    if keep in ("full", "compact"):
        for time, basis in enumerate(expected["history"]):
            assert cosines(run.basis_at(time), basis).min() >= 0.98


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: data[:-1], r"damaged: it has [\d,]+ bytes"),
        (lambda data: b"", "damaged: it has 0 bytes"),
        (lambda data: data[:500] + bytes([data[500] ^ 1]) + data[501:], "checksum"),
    ],
)
def test_damaged_tensors_are_named(folder, damage, cause):
    [path] = folder.glob("*.npz")
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(Refusal, match=f"{path.name} .*{cause}"):
        load_run(folder)
    assert not is_run(folder)


def test_missing_tensors_are_named(folder):
    next(folder.glob("*.npz")).unlink()
    with pytest.raises(Refusal, match=r"tensors-\w+\.npz cannot be read: No such file"):
        load_run(folder)
    assert not is_run(folder)


@pytest.mark.parametrize("text", [b"", b'{"format": "gabor', b"\xff\xfe\xfd", b"[]", b"{}"])
def test_a_record_that_is_not_one_is_named(folder, text):
    (folder / "run.json").write_bytes(text)
    for read in (load_run, list_runs):
        with pytest.raises(Refusal, match=r"run\.json is (damaged|not the record)"):
            read(folder)
    assert not is_run(folder)


@pytest.mark.parametrize(
    "change",
    [
        {"knobs": "drop"},
        {"knobs": []},
        {"tags": [1]},
        {"keep": "all"},
        {"steps": []},
        {"steps": ["1"] * 12},
        {"curves": {"distinct": [1]}},
        {"metrics": {"median_r2": "high"}},
        {"diverged_at": "soon"},
        {"format_version": "one"},
        {"tensors": {"file": "../other.npz", "bytes": 1}},
    ],
)
def test_a_malformed_field_is_named(folder, change):
    edit_record(folder, **change)
    with pytest.raises(Refusal, match=f"its '{next(iter(change))}' is missing or malformed"):
        load_run(folder)


def test_a_record_that_disagrees_with_its_tensors_is_refused(folder):
    edit_record(folder, steps=[1, 2], curves={})
    with pytest.raises(Refusal, match="does not describe its tensors"):
        load_run(folder)


def test_a_newer_format_asks_for_an_upgrade(folder):
    edit_record(folder, format_version=2, knobs="drop")
    with pytest.raises(Refusal, match=r"run format 2.*Upgrade"):
        load_run(folder)


def test_a_record_saved_again_on_windows_reads_the_same(folder):
    before, path = load_run(folder).record, folder / "run.json"
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode("utf-8-sig"))
    assert load_run(folder).record == before


def test_runs_are_listed_under_their_folders_names(encoded, tmp_path):
    names = ["-dash", "<b>&'\"", "[a]*?", "a b.c", "été 日本"]
    for name in names:
        save(encoded, tmp_path / name)
    (tmp_path / "notes.txt").write_text("not a run")
    (tmp_path / "empty").mkdir()
    assert [record.name for record in list_runs(tmp_path)] == names
    assert [load_run(tmp_path / name).name for name in names] == names
    assert [record.name for record in list_runs(tmp_path / "a b.c")] == ["a b.c"]
    assert list_runs(tmp_path / "empty") == []
    with pytest.raises(Refusal, match="absent cannot be listed"):
        list_runs(tmp_path / "absent")


def test_a_run_is_found_by_folder_record_or_published_name(folder, tmp_path, monkeypatch):
    shutil.copytree(folder, tmp_path / "published" / "ica_M64")
    monkeypatch.setattr(loading, "PUBLISHED", tmp_path / "published")
    monkeypatch.chdir(folder)
    assert load_run(".").name == load_run("run.json").name == "run"
    assert load_run("ica_M64").name == "ica_M64"
    with pytest.raises(Refusal, match=r"Did you mean ica_M64\?"):
        load_run("ica_m64")
    with pytest.raises(Refusal, match=r"It holds runs, such as .*ica_M64"):
        load_run(tmp_path / "published")
