"""Each command, from its start to its exit, on small and large inputs."""

import shlex
import subprocess
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.timing import GABORLAB, header, row, timed

TINY_RUNS = """
images = "samples"
[[runs]]
method = "fastica"
patch_size = 4
patches = 500
steps = 5
seed = {}
"""
FASTICA = "run fastica --images samples --set steps=20"
COMMANDS = [
    "--help",
    "compile -- -log(cosh(u))",
    "export ica_M192_logcosh a.npz",
    "export ica_M192_logcosh a.png",
    f"{FASTICA} --set patch_size=8 --out a --replace",
    f"{FASTICA} --set dims=97 --out a --replace",
    f"{FASTICA} --set dims=97 --set patches=1e6 --out a --replace",
    f"{FASTICA} --set dims=97 --set patch_size=32 --out a --replace",
    f"{FASTICA} --set dims=501 --set patch_size=32 --out a --replace",
    "battery 100.toml --out 100",
    "battery 1000.toml --out 1000",
    "battery 1000.toml --out 1000",
]


def peak_megabytes(command: str, folder: str) -> float:
    """Runs the command, and watches the memory of all its processes."""
    peak = 0
    words = [str(GABORLAB), *shlex.split(command)]
    with psutil.Popen(words, cwd=folder, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children()]
                peak = max(peak, sum(member.memory_info().rss for member in family))
                process.wait(0.05)
    if process.returncode:
        raise SystemExit(f"gaborlab {command} failed.")
    return peak / 1e6


def main() -> None:
    header("`gaborlab …`", "s", "peak MB")
    with TemporaryDirectory() as folder:
        for count in (100, 1000):
            Path(folder, f"{count}.toml").write_text(TINY_RUNS.format(list(range(count))))
        for command in COMMANDS:
            seconds, peak = timed(partial(peak_megabytes, command, folder))
            row(f"`{command}`", f"{seconds:.2f}", f"{peak:,.0f}")


if __name__ == "__main__":
    main()
