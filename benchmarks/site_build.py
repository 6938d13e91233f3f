"""How long `gaborlab site` takes: from the published runs, and from many or large ones.

python -m benchmarks.site_build
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from runs.job import Job, run_alone
from runs.methods import configure
from runs.store import PUBLISHED, encode, run_folders, save

GABORLAB = Path(sys.executable).with_name("gaborlab")
FULL_RUNS = 10


def seconds_to_build(scratch: Path, name: str, *options: str | Path) -> float:
    command = [GABORLAB, "site", "--out", scratch / f"{name}-site", *options]
    # The cache starts empty, as after installation. The data stay where GABORLAB_DATA says.
    environment = os.environ | {"XDG_CACHE_HOME": str(scratch / "cache")}
    start = time.perf_counter()
    subprocess.run(command, check=True, env=environment, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def seconds_to_copy(scratch: Path, name: str) -> float:
    """The floor: merely writing the same files."""
    start = time.perf_counter()
    shutil.copytree(scratch / f"{name}-site", scratch / f"{name}-copy")
    return time.perf_counter() - start


def published_copies(folder: Path, count: int) -> Path:
    for index, source in enumerate(islice(cycle(run_folders(PUBLISHED)), count)):
        shutil.copytree(source, folder / f"{source.name}-{index}")
    return folder


def full_runs(folder: Path) -> Path:
    """Runs as `gaborlab run` keeps them, whose every checkpoint the site has to compress."""
    method = configure("fastica", {"dims": 128, "patches": 5000, "steps": 100})
    run = run_alone(Job("0", method, "samples"), folder / "0", "numpy")
    for index in range(1, FULL_RUNS):
        save(encode(run), folder / str(index))
    return folder


def main() -> None:
    print("| runs | first build, s | again, unchanged, s | copying its files, s |")
    print("|---|---|---|---|")
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        cases: dict[str, tuple[str | Path, ...]] = {
            "published (goals 30 and 3)": (),
            "150 copies of them": ("--runs", published_copies(scratch / "150", 150)),
            "1,500 copies": ("--runs", published_copies(scratch / "1500", 1500)),
            f"{FULL_RUNS} full runs": ("--runs", full_runs(scratch / "full")),
        }
        for name, options in cases.items():
            first, again = (seconds_to_build(scratch, name, *options) for _ in range(2))
            print(f"| {name} | {first:.1f} | {again:.1f} | {seconds_to_copy(scratch, name):.1f} |")


if __name__ == "__main__":
    main()
