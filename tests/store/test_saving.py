import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from gaborlab.common.refusal import Refusal
from gaborlab.store import check_destination, encode, is_run, list_runs, load_run, save
from tests.store.synthetic import ROOT, synthetic_run


@pytest.fixture(scope="module")
def old():
    return encode(synthetic_run(units=4), "compact")


@pytest.fixture(scope="module")
def new():
    return encode(synthetic_run(units=5), "full")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def save_in_a_child(encoded, folder, sabotage):
    script = f"import os, sys\nfrom gaborlab.store import save\n{sabotage}\n"
    script += "save(sys.stdin.buffer.read(), sys.argv[1])"
    command = [sys.executable, "-c", script, folder]
    return subprocess.run(command, input=encoded, cwd=ROOT, capture_output=True)


KILL_AT_RENAME = """
renames = []
def watch(event, arguments):
    if event == "os.rename":
        renames.append(arguments)
        if len(renames) == {}:
            os.kill(os.getpid(), 9)
sys.addaudithook(watch)
"""


def test_a_run_is_replaced_and_the_users_files_beside_it_stay(old, new, tmp_path):
    save(old, tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    (tmp_path / "tensors.npz").write_text("mine too")
    save(new, tmp_path)
    assert len(load_run(tmp_path).r2) == 5
    assert len(contents(tmp_path)) == 4
    assert contents(tmp_path).items() >= {("notes.txt", b"mine"), ("tensors.npz", b"mine too")}


@pytest.mark.parametrize("name", ["photo.jpg", "run.json", "tensors.npz"])
def test_a_folder_of_other_files_is_refused_untouched(old, name, tmp_path):
    (tmp_path / name).write_text("{}")
    with pytest.raises(Refusal, match=f"holds {name}, which is not part of a run"):
        save(old, tmp_path)
    assert contents(tmp_path) == {name: b"{}"}


def test_a_folder_that_only_looks_empty_is_used(old, tmp_path):
    for name in (".DS_Store", "Thumbs.db"):
        (tmp_path / name).write_text("desktop")
    save(old, tmp_path)
    assert is_run(tmp_path)
    assert len(contents(tmp_path)) == 4


def test_places_that_cannot_hold_a_run_are_refused_beforehand(tmp_path):
    (tmp_path / "file").write_text("mine")
    (tmp_path / "link").symlink_to(tmp_path / "nowhere")
    for path, cause in [
        ("file", "file is not a folder"),
        ("file/run", "file is not a folder"),
        ("link", "link is not a folder"),
        ("x" * 300, "too long"),
    ]:
        with pytest.raises(Refusal, match=cause):
            check_destination(tmp_path / path)
    check_destination(tmp_path / "new" / "deeper")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["file", "link"]


def test_a_damaged_run_is_replaced_but_a_newer_one_is_not(old, new, tmp_path):
    save(old, tmp_path)
    (tmp_path / "run.json").write_text("")
    save(new, tmp_path)
    record = (tmp_path / "run.json").read_text()
    (tmp_path / "run.json").write_text(record.replace('"format_version": 1', '"format_version": 2'))
    before = contents(tmp_path)
    with pytest.raises(Refusal, match="Upgrade gaborlab"):
        save(old, tmp_path)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("rename", [1, 2])
@pytest.mark.parametrize("replacing", [False, True])
def test_a_kill_in_mid_write_loses_nothing_and_leaves_no_litter(
    old, new, rename, replacing, tmp_path
):
    folder = tmp_path / "run"
    if replacing:
        save(old, folder)
    killed = save_in_a_child(new, folder, KILL_AT_RENAME.format(rename))
    assert killed.returncode == -signal.SIGKILL
    assert any(name.endswith(".partial") for name in contents(folder))
    assert is_run(folder) == replacing
    assert [len(load_run(tmp_path / r.name).r2) for r in list_runs(tmp_path)] == [4] * replacing
    save(old, folder)
    assert len(contents(folder)) == 2


def test_a_disk_that_fills_up_keeps_the_earlier_run(old, new, tmp_path):
    save(old, tmp_path)
    before = contents(tmp_path)
    limit = "import resource\nresource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))"
    failed = save_in_a_child(new, tmp_path, limit)
    assert f"Refusal: Could not write to {tmp_path}: File too large." in failed.stderr.decode()
    assert contents(tmp_path) == before


@pytest.mark.parametrize(("owner", "call"), [(os, "fsync"), (Path, "replace")])
def test_ctrl_c_leaves_nothing_behind(old, owner, call, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(owner, call, interrupt)
    with pytest.raises(KeyboardInterrupt):
        save(old, tmp_path / "run")
    assert not list(tmp_path.iterdir())


def test_writers_that_race_leave_a_whole_run(old, new, tmp_path):
    for attempt in range(10):
        folder = tmp_path / str(attempt)
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(save, [old, new], [folder] * 2))
        assert len(load_run(folder).r2) in (4, 5)
