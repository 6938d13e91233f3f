"""One run from end to end: prepare the data, train and analyse."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from gaborlab.backends import open_backend, require_backend
from gaborlab.common.progress import Progress, progress_bar
from gaborlab.data.data_sets import DATA_SETS
from gaborlab.data.image_set import ImageSet
from gaborlab.data.sources import load_images
from gaborlab.methods import Method
from gaborlab.store import Keep, Record, Run, check_destination, encode, save
from gaborlab.training.analyse import analyse
from gaborlab.training.driver import NO_WAITING, Turn, train_together
from gaborlab.training.held_out import with_held_out
from gaborlab.training.preparation import Preparer
from gaborlab.training.result import caveat
from wgsl import compile_objective


@dataclass(frozen=True)
class Job:
    name: str
    method: Method[Any]
    source: str
    """The data set's name, or the path to the images."""
    tags: tuple[str, ...] = ()
    keep: Keep = "full"


def located(source: str, folder: Path = Path()) -> str:
    """A data set's name, or else a path that means the same from any working directory."""
    if not source or source in DATA_SETS:
        return source
    return str((folder / Path(source).expanduser()).resolve())


def execute(
    jobs: Sequence[Job],
    images: ImageSet,
    backend: str,
    preparer: Preparer,
    progress: Progress | None = None,
    turn: Turn = NO_WAITING,
    threads: int | None = None,
) -> list[Run]:
    """The runs of jobs that differ only in their method's `stackable` knobs."""
    methods = [job.method for job in jobs]
    inputs = [preparer.prepare(method, images) for method in methods]
    trainings = train_together(methods, inputs[0].data, backend, progress, turn, threads)
    host = open_backend("numpy", threads)
    runs = []
    for job, prepared, training in zip(jobs, inputs, trainings, strict=True):
        method = job.method
        with host.session():
            held_out = partial(preparer.held_out, method, images, prepared)
            scores = method.held_out_scores(host, held_out, training.units[-1])
        record = Record(
            name=job.name,
            method=method.name,
            knobs=asdict(method),
            tags=job.tags,
            images={
                "name": images.name,
                "source": job.source,
                "fingerprint": images.fingerprint,
                "statistics": images.statistics,
                "preprocessing": list(prepared.preprocessing),
            },
            backend=training.backend,
            hardware=training.hardware,
            seconds=round(training.seconds, 3),
            shared_with=len(jobs) - 1,
            flops=method.flops(int(training.steps[-1])),
        )
        run = analyse(
            record,
            replace(training, per_unit=training.per_unit | scores),
            prepared.space,
            prepared.samples,
            method.order,
            compile_objective(method.contrast) if method.keeps_histograms else None,
            spectrum=prepared.spectrum,
        )
        if method.held_out_images:
            run = with_held_out(run, method.objective, held_out())
        runs.append(run)
    return runs


def run_alone(job: Job, folder: Path, backend: str) -> Run:
    """Train in this process, with a progress bar, and save."""
    check_destination(folder)
    require_backend(backend)
    images = load_images(job.source)
    with progress_bar(job.method.name, total=1) as bar:
        (run,) = execute(
            [job], images, backend, Preparer(), lambda share: bar.update(share - bar.n)
        )
    save(encode(run, job.keep), folder)
    return run


def summary_line(run: Run) -> str:
    record = run.record
    line = (
        f"{run.name}: {len(run.r2)} units, {run.steps[-1]:,} steps in {record.seconds:.1f} s. "
        f"Median Gabor R² {np.median(run.r2):.2f}; {run.gabors.is_gabor.mean():.0%} are Gabors."
    )
    warning = caveat(record.diverged_at, run.per_unit)
    return f"{line}\nNote: {warning}" if warning else line
