"""The command line, as a user types it."""

import json
import shlex
import signal
import subprocess
import sys
import time

import numpy as np
import psutil
import pytest
from PIL import Image

from gaborlab.data.data_sets import PHOTOGRAPHS
from gaborlab.methods import METHODS, configure
from gaborlab.store import list_runs, load_run
from gaborlab.training.reproduction import command_for, with_every_knob
from tests.command_line import GABORLAB, gaborlab, refusal

SMALL = shlex.split("--images samples --set patches=3000 --set dims=12 --set steps=20")


def test_a_run_is_saved_exported_and_reproduced_by_the_command_in_its_record(tmp_path):
    photos = tmp_path / "my 'photos'; é"
    photos.mkdir()
    Image.open(PHOTOGRAPHS / "camera.png").save(photos / "CAMERA.PNG")
    knobs = ["--set", "contrast=-log(1 + u^2)", "--set", "patch_size=8", "--set", "seed=3"]
    out = gaborlab(
        "run",
        "gradient-pursuit",
        *SMALL,
        *knobs,
        "--images",
        photos.name,
        "--out",
        "a",
        cwd=tmp_path,
    )
    assert "ran out of steps" in out.stdout
    first = load_run(tmp_path / "a")

    (tmp_path / "again").mkdir()
    gaborlab(*shlex.split(command_for(first.record))[1:], cwd=tmp_path / "again")
    gaborlab("export", tmp_path / "again" / "a", tmp_path / "a.npz")
    arrays = np.load(tmp_path / "a.npz")
    assert arrays["basis"].shape == (12, 8, 8)
    for name in ("basis", "r2", "steps"):
        np.testing.assert_array_equal(arrays[name], getattr(first, name))


def test_the_command_of_each_published_run_sets_up_the_same_method():
    for record in map(with_every_knob, list_runs()):
        words = shlex.split(command_for(record))
        given = dict(word.split("=", 1) for word in words[6:-2:2])
        assert vars(configure(words[2], given)) == record.knobs


def test_a_published_run_is_exported_by_name(tmp_path):
    gaborlab("export", "ica_M192_logcosh", tmp_path / "sheet.png")
    assert min(Image.open(tmp_path / "sheet.png").size) > 14 * 16


def test_sparse_coding_records_that_it_whitened_ordinary_photographs(tmp_path):
    gaborlab(
        "run",
        "sparsenet",
        "--images",
        "samples",
        "--set",
        "steps=1",
        "--set",
        "patch_size=6",
        "--out",
        tmp_path,
    )
    assert "scaled to pixel variance 0.1" in load_run(tmp_path).record.images["preprocessing"]


def test_compile_prints_wgsl_or_values():
    assert "fn dG(" in gaborlab("compile", "--", "-log(cosh(u))").stdout
    values = json.loads(gaborlab("compile", "--at", "-2,0.5", "--", "-u^3").stdout)
    assert values == {"G": [8, -0.125], "dG": [-12, -0.75]}
    assert "Note:" in gaborlab("compile", "u^2").stderr


def test_sfa_prints_the_slowness_of_each_output(tmp_path):
    t = np.linspace(0, 2 * np.pi, 4096, endpoint=False)
    np.save(tmp_path / "x.npy", np.c_[np.sin(t) + np.cos(11 * t) ** 2, np.cos(11 * t)])
    result = json.loads(gaborlab("sfa", tmp_path / "x.npy", "--degree", 2, "--outputs", 2).stdout)
    np.testing.assert_allclose(result["eta"], [1, 11], atol=0.01)
    np.testing.assert_allclose(result["delta"], (t[1] * np.array([1, 11])) ** 2, rtol=0.01)


def test_methods_lists_them_and_their_knobs():
    assert [line.split()[0] for line in gaborlab("methods").stdout.splitlines()] == list(METHODS)
    assert "alpha=2.5" in gaborlab("methods", "agf").stdout


def test_help_and_compile_import_no_array_library():
    check = "import sys, site_builder.cli; assert not {'numpy', 'jinja2'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("run fastica", "--out"),
        ("runn", "No such command"),
        ("run fastica --set dims --out x", "KNOB=VALUE"),
        ("run fastica --set stesp=3 --out x", "Did you mean 'steps'"),
        ("run fastica --set dims=3 --set dims=4 --out x", "dims is set twice"),
        ("run fastica --backend cuda --out x", "numpy, jax"),
        ("run fastica --images Olshausen --out x", "Did you mean olshausen"),
        ("run fastica --images nowhere --out x", "nowhere"),
        ("run fastica --images samples --out .", "notes.txt"),
        ("run fastica --images samples --out notes.txt", "not a folder"),
        ("battery missing.toml --out x", "missing.toml"),
        ("export ica_M192_logcos x.npz", "Did you mean ica_M192_logcosh"),
        ("compile -- 'log(cosh(u)'", "closed"),
        ("compile --at 1;2 u", "commas"),
        ("compile --at nan u", "not finite"),
        ("site --out notes.txt", "notes.txt"),
        ("serve", "no site"),
    ],
)
def test_a_refusal_names_the_cause_and_touches_nothing(tmp_path, words, cause):
    (tmp_path / "notes.txt").write_text("mine")
    assert cause in refusal(*shlex.split(words), cwd=tmp_path)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("notes.txt", "mine")]


def test_a_missing_data_set_is_an_error_not_another_data_set(tmp_path, monkeypatch):
    monkeypatch.setenv("GABORLAB_DATA", str(tmp_path))
    assert "IMAGES.mat" in refusal("run", "fastica", "--out", tmp_path / "run")


def test_ctrl_c_leaves_the_earlier_run_whole(tmp_path):
    gaborlab("run", "fastica", *SMALL, "--out", tmp_path)
    endless = [
        GABORLAB,
        "run",
        "infomax",
        "--images",
        "samples",
        "--set",
        "steps=1e9",
        "--replace",
        "--out",
        tmp_path,
    ]
    with subprocess.Popen(endless, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and psutil.Process(process.pid).cpu_times().user < 1.5:
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == 130
    assert load_run(tmp_path).record.method == "fastica"
