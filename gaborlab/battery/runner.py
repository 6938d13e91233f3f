"""Runs what a battery's folder still lacks."""

import time
from collections import Counter, deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from gaborlab.backends import require_backend
from gaborlab.battery import schedule
from gaborlab.battery.workers import DaskWorkers, LocalWorkers, Workers
from gaborlab.common.progress import progress_bar
from gaborlab.common.refusal import Refusal
from gaborlab.common.threads import usable_cores
from gaborlab.data.image_set import ImageSet
from gaborlab.data.sources import load_images
from gaborlab.store import FORMS, check_destination, encode, is_run, load_run, read_record, save
from gaborlab.training.choice import quickest_first
from gaborlab.training.job import Job
from gaborlab.training.reproduction import differences

_KEEP_A_GPU_BUSY = 6
"""Processes: while one steps, the others prepare, compile and analyse."""
_LOCK = ".battery.lock"


@dataclass
class Outcome:
    """Names of runs."""

    already_done: list[str] = field(default_factory=list)
    trained: list[str] = field(default_factory=list)
    diverged: list[str] = field(default_factory=list)
    """Among those trained: divergence is a result."""
    failed: dict[str, str] = field(default_factory=dict)
    """With the cause."""
    not_started: list[str] = field(default_factory=list)
    backends: Counter[str] = field(default_factory=Counter)
    """How many runs each backend trained."""


def run_battery(
    jobs: Sequence[Job],
    out: Path,
    *,
    backend: str = "auto",
    processes: int | None = None,
    scheduler: str | None = None,
    time_limit: float = float("inf"),
) -> Outcome:
    """No run starts after `time_limit` seconds; those under way finish."""
    deadline = time.monotonic() + time_limit
    # A cluster may have JAX where this machine does not.
    if not (scheduler and backend == "jax"):
        require_backend(backend)
    images = {source: load_images(source) for source in dict.fromkeys(job.source for job in jobs)}
    # A set keeps the colours that it has read, so they go to the workers with it.
    seen = {job.name: load_images(images[job.source], job.method.colour) for job in jobs}
    with _sole_use(out):
        done = {job.name for job in jobs if _is_done(job, out / job.name, seen[job.name])}
        outcome = Outcome(already_done=sorted(done))
        queue = deque(schedule.stacks((j for j in jobs if j.name not in done), backend == "jax"))
        if queue:
            count = min(len(queue), processes or _useful_processes(jobs, backend))
            with closing(_workers(count, scheduler, images, backend)) as workers:
                _drain(queue, workers, out, deadline, outcome)
        outcome.not_started = [job.name for stack in queue for job in stack]
    return outcome


def _useful_processes(jobs: Sequence[Job], backend: str) -> int:
    if backend == "auto":
        backend = next(quickest_first(max(jobs, key=lambda job: schedule.cost([job])).method, 1))
    return usable_cores() if backend == "numpy" else min(usable_cores(), _KEEP_A_GPU_BUSY)


def _workers(
    count: int, scheduler: str | None, images: Mapping[str, ImageSet], backend: str
) -> Workers:
    if scheduler:
        return DaskWorkers(scheduler, images, backend)
    return LocalWorkers(count, images, backend)


@contextmanager
def _sole_use(out: Path) -> Iterator[None]:
    out.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(out / _LOCK).acquire(blocking=False)
    except Timeout:
        raise Refusal(
            f"Another battery is writing to {out}. Wait, or choose another --out."
        ) from None
    with lock:
        yield


def _is_done(job: Job, folder: Path, images: ImageSet) -> bool:
    """A run that holds less than is now to be kept is not. New tags are simply written in."""
    if not is_run(folder):
        check_destination(folder)
        return False
    record = read_record(folder)
    if changed := differences(record, job.method, images.fingerprint):
        raise Refusal(
            f"{folder} holds a run that differs from the battery's in: {', '.join(changed)}. "
            "Move it, or give the new one another name."
        )
    if FORMS.index(job.keep) > FORMS.index(record.keep):
        raise Refusal(
            f"{folder} is kept as {record.keep}, and keep = {job.keep!r} would lose part of it. "
            "Move it, or set keep back."
        )
    if job.keep == record.keep and job.tags != record.tags:
        run = load_run(folder)
        save(encode(replace(run, record=replace(run.record, tags=job.tags)), job.keep), folder)
    return job.keep == record.keep


def _drain(
    queue: deque[list[Job]], workers: Workers, out: Path, deadline: float, outcome: Outcome
) -> None:
    under_way: dict[Any, list[Job]] = {}
    total = sum(map(len, queue))
    with progress_bar("", total=sum(map(schedule.cost, queue))) as bar:
        while True:
            while queue and len(under_way) < workers.slots and time.monotonic() < deadline:
                stack = queue.popleft()
                under_way[workers.submit(stack)] = stack
            if not under_way:
                return
            bar.set_description_str(f"{len(outcome.trained) + len(outcome.failed)}/{total} runs")
            for future in workers.wait(under_way):
                stack = under_way.pop(future)
                _collect(future, stack, out, outcome)
                bar.update(schedule.cost(stack))


def _collect(future: Any, stack: list[Job], out: Path, outcome: Outcome) -> None:
    try:
        encoded = future.result()
    except Exception as error:  # Whatever befell one run, the others go on.
        cause = str(error) if isinstance(error, Refusal) else f"{type(error).__name__}: {error}"
        outcome.failed |= {job.name: cause.splitlines()[0] for job in stack}
        return
    for job, run in zip(stack, encoded, strict=True):
        save(run, out / job.name)
        outcome.trained.append(job.name)
        record = read_record(out / job.name)
        outcome.backends[record.backend] += 1
        if record.diverged_at is not None:
            outcome.diverged.append(job.name)
