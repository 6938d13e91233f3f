"""How long `gaborlab site` takes: from the published runs, and from many or large ones.

python -m benchmarks.site_build
"""

import os
import shutil
import subprocess
import tempfile
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

from benchmarks.timing import GABORLAB, timed
from gaborlab.methods import configure
from gaborlab.store import PUBLISHED, Run, encode, load_run, run_folders, save
from gaborlab.training.job import Job, run_alone

FULL_RUNS = 10


def seconds_to_build(scratch: Path, name: str, *options: str | Path) -> float:
    command = [GABORLAB, "site", "--out", scratch / f"{name}-site", *options]
    # The cache starts empty, as after installation. The data stay where GABORLAB_DATA says.
    environment = os.environ | {"XDG_CACHE_HOME": str(scratch / "cache")}
    return timed(lambda: subprocess.run(command, check=True, env=environment, capture_output=True))[
        0
    ]


def seconds_to_copy(scratch: Path, name: str) -> float:
    """The floor: merely writing the same files."""
    return timed(lambda: shutil.copytree(scratch / f"{name}-site", scratch / f"{name}-copy"))[0]


def copies(runs: list[Run], count: int, folder: Path) -> Path:
    """Each differs a little from the others, or the site would pack its tiles only once."""
    for index, run in enumerate(islice(cycle(runs), count)):
        marked = replace(run, per_unit=run.per_unit | {"index": run.per_unit["index"] + index})
        save(encode(marked, run.record.keep), folder / f"{run.name}-{index}")
    return folder


def full_run(folder: Path) -> Run:
    """As `gaborlab run` keeps it, with every checkpoint for the site to compress."""
    method = configure("fastica", {"dims": 128, "patches": 5000, "steps": 100})
    return run_alone(Job("full", method, "samples"), folder, "numpy")


def main() -> None:
    print("| runs | first build, s | again, unchanged, s | copying its files, s |")
    print("|---|---|---|---|")
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        published = [load_run(folder) for folder in run_folders(PUBLISHED)]
        full = full_run(scratch / "full")
        cases: dict[str, tuple[str | Path, ...]] = {
            "published": (),
            "150 copies of them": ("--runs", copies(published, 150, scratch / "150")),
            "1,500 copies": ("--runs", copies(published, 1500, scratch / "1500")),
            f"{FULL_RUNS} full runs": ("--runs", copies([full], FULL_RUNS, scratch / "ten")),
        }
        for name, options in cases.items():
            first, again = (seconds_to_build(scratch, name, *options) for _ in range(2))
            print(f"| {name} | {first:.1f} | {again:.1f} | {seconds_to_copy(scratch, name):.1f} |")


if __name__ == "__main__":
    main()
