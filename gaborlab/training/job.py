"""One run from end to end: prepare the data, train and analyse."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from gaborlab.backends import open_backend
from gaborlab.common.arrays import Floats
from gaborlab.common.progress import Progress, progress_bar
from gaborlab.common.refusal import Refusal
from gaborlab.data.data_sets import DATA_SETS
from gaborlab.data.image_set import ImageSet
from gaborlab.data.sources import load_images
from gaborlab.methods import Method, configure, method_named
from gaborlab.methods.base import PcaMethod
from gaborlab.methods.knobs import knobs_of
from gaborlab.store import Keep, Record, Run, check_destination, encode, is_run, read_record, save
from gaborlab.store.coding import Coder
from gaborlab.store.saving import refusal_to_replace
from gaborlab.training.analyse import analyse
from gaborlab.training.choice import warm_up
from gaborlab.training.driver import NO_WAITING, Turn, train_together
from gaborlab.training.held_out import with_held_out
from gaborlab.training.preparation import Prepared, Preparer, defaults_for_samples, prepare_samples
from gaborlab.training.reproduction import differences
from gaborlab.training.result import Training
from gaborlab.training.rows import Rows
from gaborlab.training.starting import Start
from gaborlab.training.trained import Trained
from wgsl import compile_objective

Data: TypeAlias = ImageSet | Rows

_SAMPLES_TO_ENCODE = 10_000


@dataclass(frozen=True)
class Job:
    name: str
    method: Method[Any]
    source: str
    """The data set's name, or the path to the data. Empty for data that are only in memory."""
    tags: tuple[str, ...] = ()
    keep: Keep = "full"
    start: Start | None = None
    sorts_units: bool = True
    """Whether the run's units go into display order, or stay in the order of training."""


def located(source: str, folder: Path = Path()) -> str:
    """A data set's name, or else a path that means the same from any working directory."""
    if not source or source in DATA_SETS:
        return source
    return str((folder / Path(source).expanduser()).resolve())


def configure_for_rows(
    method: str | type[Method[Any]], knobs: Mapping[str, object], rows: Rows
) -> Method[Any]:
    kind, (count, features) = method_named(method), rows.values.shape
    for knob in knobs_of(kind):
        if knob.acts_on == "images" and knob.name in knobs and knob.name != "colour":
            raise Refusal(f"{knob.name} is for images; these data are already samples.")
    configured = configure(kind, {**defaults_for_samples(kind, rows.values), **knobs}, features)
    if isinstance(configured, PcaMethod) and configured.patches > count:
        raise Refusal(f"patches is {configured.patches:,}, but there are only {count:,} samples.")
    if shape := rows.shape_for(configured.colour):
        return replace(configured, patch_size=shape[0])
    return configured


def train_jobs(
    jobs: Sequence[Job],
    data: Data,
    backend: str,
    preparer: Preparer,
    progress: Progress | None = None,
    turn: Turn = NO_WAITING,
    threads: int | None = None,
) -> list[Trained]:
    """The results of jobs that differ only in their method's `stackable` knobs."""
    methods, first = [job.method for job in jobs], jobs[0]
    if isinstance(data, Rows):
        inputs = [prepare_samples(method, data.values) for method in methods]
        shape = data.shape_for(first.method.colour)
    else:
        data = load_images(data, first.method.colour)
        inputs = [preparer.prepare(method, data) for method in methods]
        shape = first.method.patch_shape
    start = first.start.units_for(first.method, inputs[0].space) if first.start else None
    trainings = train_together(methods, inputs[0].data, backend, progress, turn, threads, start)
    results = []
    for job, prepared, training in zip(jobs, inputs, trainings, strict=True):
        record = partial(_record, job, data, prepared, training, shape, len(jobs) - 1)
        fresh = None
        if isinstance(data, ImageSet):
            fresh = partial(preparer.held_out, job.method, data, prepared)
        filters = training.units if training.filters is None else training.filters
        vectors = (training.units[-1], filters[-1], training.outputs)
        coder = Coder(job.method, prepared.space, *vectors, shape)
        analysis = partial(_analysed, job, record, prepared, training, coder, fresh, threads)
        results.append(Trained(job.method.name, training, coder, analysis))
    return results


def execute(jobs: Sequence[Job], *arguments: Any, **options: Any) -> list[Run]:
    """`train_jobs`, with each result analysed."""
    return [trained.run for trained in train_jobs(jobs, *arguments, **options)]


def train_alone(job: Job, data: Data, backend: str) -> Trained:
    """In this process, with a progress bar."""
    with progress_bar(job.method.name, total=1) as bar:
        progress = None if bar.disable else lambda share: bar.update(share - bar.n)
        return train_jobs([job], data, backend, Preparer(), progress)[0]


def run_alone(
    job: Job, folder: Path, backend: str, rows: Rows | None = None, replace: bool = False
) -> Run:
    """Train on the job's images, or on `rows`, and save. Only the same run may be there already."""
    check_destination(folder)
    warm_up(backend, job.method)
    data = rows or load_images(job.source, job.method.colour)
    if is_run(folder) and not replace:
        earlier = read_record(folder)
        changed = differences(earlier, job.method, data.fingerprint)
        changed += ["backend"] * (backend not in ("auto", earlier.backend))
        changed += ["tags"] * (earlier.tags != job.tags)
        changed += ["the order of its units"] * (earlier.order == "training")
        if changed:
            raise refusal_to_replace(folder, changed, "add --replace")
    run = train_alone(job, data, backend).run
    save(encode(run, job.keep), folder)
    return run


def describe(data: Data, source: str, preprocessing: Sequence[str] = ()) -> dict[str, Any]:
    """A record's `images`."""
    return {
        "name": data.name,
        "source": source,
        "fingerprint": data.fingerprint,
        "statistics": data.statistics,
        "preprocessing": list(preprocessing),
        **({"features": data.values.shape[1]} if isinstance(data, Rows) else {}),
    }


def _record(
    job: Job,
    data: Data,
    prepared: Prepared,
    training: Training,
    patch_shape: tuple[int, ...] | None,
    others: int,
) -> Record:
    method = job.method
    return Record(
        name=job.name,
        method=method.name,
        knobs={k: v for k, v in asdict(method).items() if patch_shape or k != "patch_size"},
        patch_shape=patch_shape,
        tags=job.tags,
        images=describe(data, job.source, prepared.preprocessing),
        backend=training.backend,
        hardware=training.hardware,
        seconds=round(training.seconds, 3),
        shared_with=others,
        flops=method.flops(int(training.steps[-1])),
        started_from=job.start.label if job.start else None,
        linear=method.is_linear(),
    )


def _analysed(
    job: Job,
    record: Callable[[], Record],
    prepared: Prepared,
    training: Training,
    coder: Coder,
    fresh_patches: Callable[[], Floats] | None,
    threads: int | None,
) -> Run:
    method, host = job.method, open_backend("numpy", threads)
    scores: dict[str, Floats] = {}
    with host.session():
        if fresh_patches:
            scores |= method.held_out_scores(host, fresh_patches, training.units[-1])
        if not method.is_linear():
            codes = coder.responses(prepared.samples[:_SAMPLES_TO_ENCODE], threads)
            scores["code_kurtosis"] = _kurtosis(codes)
    run = analyse(
        record(),
        replace(training, per_unit=training.per_unit | scores),
        prepared.space,
        prepared.samples,
        method.order if job.sorts_units or method.order == "discovery" else "training",
        compile_objective(method.contrast) if method.keeps_histograms else None,
        spectrum=prepared.spectrum,
    )
    if fresh_patches and method.held_out_images:
        run = with_held_out(run, method.objective, fresh_patches())
    return replace(run, rule=type(method))


def _kurtosis(codes: Floats) -> Floats:
    """Each column's excess kurtosis. NaN for a unit whose response never changes."""
    squares = np.square(codes - codes.mean(axis=0, dtype=np.float64))
    return np.asarray(np.square(squares).mean(axis=0) / squares.mean(axis=0) ** 2 - 3, np.float32)
