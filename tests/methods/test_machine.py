"""The limits of the machine that a run is on."""

import os
import subprocess

import pytest

from gaborlab import Refusal
from gaborlab.common import memory
from tests.command_line import GABORLAB

MIB = 2**20


@pytest.mark.parametrize(
    ("line", "folder", "files"),
    [
        ("0::/", "", ("memory.max", "memory.current", "inactive_file")),
        ("0::/job/step", "job", ("memory.max", "memory.current", "inactive_file")),
        (
            "4:memory:/docker/abc",
            "memory",
            ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
        ),
    ],
)
def test_a_containers_limit_counts(tmp_path, monkeypatch, line, folder, files):
    monkeypatch.setattr(memory, "CONTROL_GROUPS", tmp_path)
    monkeypatch.setattr(memory, "MEMBERSHIP", tmp_path / "cgroup")
    (tmp_path / "cgroup").write_text(f"3:cpu:/\n{line}\n")
    (group := tmp_path / folder).mkdir(exist_ok=True)
    (group / files[0]).write_text(f"{300 * MIB}\n")
    (group / files[1]).write_text(f"{250 * MIB}\n")
    (group / "memory.stat").write_text(f"anon 1\n{files[2]} {50 * MIB}\n")
    memory.require_memory(99 * MIB, "This", "")
    with pytest.raises(Refusal, match=r"0\.1 GiB are free"):
        memory.require_memory(101 * MIB, "This", "")
    (group / files[0]).write_text("max\n")
    memory.require_memory(101 * MIB, "This", "")


def test_output_under_a_windows_code_page_is_whole():
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    printed = subprocess.check_output([GABORLAB, "methods", "agf"], env=environment)
    assert b"sequential=false" in printed
