import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from gaborlab.common.refusal import Refusal
from gaborlab.sfa.command import analyse_file
from gaborlab.sfa.experiments.signals import correlations, hidden_sine


@pytest.fixture
def file(tmp_path):
    np.save(tmp_path / "signal.npy", hidden_sine()[1])
    return tmp_path / "signal.npy"


def test_the_command_prints_slownesses_and_saves_outputs(file):
    out = file.with_name("slow.npz")
    options = ["--degree", "2", "--outputs", "3", "--stages", "2", "--out", out]
    command = [Path(sys.executable).with_name("gaborlab"), "sfa", file, *options]
    result = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert result["eta"][0] == pytest.approx(1, abs=0.001)
    assert np.shape(result["delta_by_stage"]) == (2, 3)
    with np.load(out) as saved:
        outputs = saved["outputs"]
    np.testing.assert_allclose(np.square(np.diff(outputs, axis=0)).mean(axis=0), result["delta"])
    assert correlations(outputs[:, 0], np.sin(hidden_sine()[0])) > 0.999


def test_the_signal_is_never_overwritten(file):
    archive = file.with_name("signal.npz")
    np.savez(archive, x=np.load(file))
    before = archive.read_bytes()
    with pytest.raises(Refusal, match="did not write it"):
        analyse_file(archive, out=archive)
    with pytest.raises(Refusal, match=r"must end in \.npz"):
        analyse_file(file, out=file)
    assert archive.read_bytes() == before


def test_a_refusal_names_the_file(file):
    with pytest.raises(Refusal, match=r"signal\.npy: 3 outputs were asked for"):
        analyse_file(file, outputs=3)
    with pytest.raises(Refusal, match=r"absent\.npy cannot be opened"):
        analyse_file(file.with_name("absent.npy"))
