"""Which of a battery's jobs to run, which of them together, and in what order."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import asdict
from fnmatch import fnmatchcase

from runs.job import Job

_LARGEST_STACK = 32


def select(jobs: Iterable[Job], patterns: Sequence[str]) -> list[Job]:
    """The jobs with a name or tag that matches a pattern; all of them, given none."""

    def matches(job: Job) -> bool:
        return any(fnmatchcase(word, one) for word in (job.name, *job.tags) for one in patterns)

    return [job for job in jobs if not patterns or matches(job)]


def stacks(jobs: Iterable[Job], share_passes: bool) -> list[list[Job]]:
    """Groups of jobs that advance together. Groups on the same patches are neighbours."""
    groups: dict[Hashable, list[Job]] = {}
    for job in jobs:
        fixed = [item for item in asdict(job.method).items() if item[0] not in job.method.stackable]
        # A shown run trains alone, so that the time in its record is its own.
        alone = not share_passes or not job.method.stackable or "shown" in job.tags
        key = job.name if alone else (job.source, job.method.name, *fixed)
        groups.setdefault(key, []).append(job)
    split = [
        group[start : start + _LARGEST_STACK]
        for group in groups.values()
        for start in range(0, len(group), _LARGEST_STACK)
    ]
    by_data: dict[Hashable, list[list[Job]]] = {}
    for stack in split:
        by_data.setdefault(_data_of(stack[0]), []).append(stack)
    return [stack for neighbours in by_data.values() for stack in neighbours]


def cost(stack: Iterable[Job]) -> float:
    """A guess at the relative time that jobs take, for the time left."""
    # Preparing and analysing a run take about as long as this much arithmetic.
    return sum(5e10 + job.method.flops(job.method.longest) for job in stack)


def _data_of(job: Job) -> Hashable:
    knobs = asdict(job.method)
    return job.source, *map(knobs.get, ("orientation", "patch_size", "patches", "seed"))
