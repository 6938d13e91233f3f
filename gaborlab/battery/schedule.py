"""Which of a battery's jobs to run, which of them together, and in what order."""

import re
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import asdict
from fnmatch import fnmatchcase

from gaborlab.common.refusal import Refusal
from gaborlab.methods.knobs import AUTO
from gaborlab.training.job import Job

_LARGEST_STACK = 32


def select(jobs: Sequence[Job], patterns: Sequence[str] = (), shard: str = "1/1") -> list[Job]:
    """One shard of the jobs whose name or tag matches a pattern, or of all, given no patterns."""

    def matches(job: Job, pattern: str) -> bool:
        return any(fnmatchcase(word, pattern) for word in (job.name, *job.tags))

    for pattern in patterns:
        if not any(matches(job, pattern) for job in jobs):
            raise Refusal(f"No run has a name or tag that matches {pattern!r}.")
    numbers = re.fullmatch(r"(\d{1,9})/(\d{1,9})", shard)
    if not numbers or not 1 <= int(numbers[1]) <= int(numbers[2]):
        raise Refusal(f"A shard is I/N with I from 1 to N, such as 2/4, not {shard!r}.")
    chosen = [job for job in jobs if not patterns or any(matches(job, one) for one in patterns)]
    # Dealt out stack by stack, whatever the backend, so that all machines agree on the shards.
    dealt = stacks(chosen, share_passes=True)[int(numbers[1]) - 1 :: int(numbers[2])]
    return [job for stack in dealt for job in stack]


def stacks(jobs: Iterable[Job], share_passes: bool) -> list[list[Job]]:
    """Groups of jobs that advance together. Groups on the same patches are neighbours."""
    groups: dict[Hashable, list[Job]] = {}
    for job in jobs:
        knobs, stackable = asdict(job.method).items(), job.method.stackable
        fixed = [(name, value) for name, value in knobs if name not in stackable or value == AUTO]
        # A shown run trains alone, so that the time in its record is its own.
        alone = not share_passes or not stackable or "shown" in job.tags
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


def cost(stack: Iterable[Job]) -> int:
    """A guess at the relative time that jobs take, for the time left."""
    # Preparing and analysing a run take about as long as this much arithmetic.
    return sum(round(5e10 + job.method.flops(job.method.longest)) for job in stack)


def _data_of(job: Job) -> Hashable:
    knobs = asdict(job.method)
    return job.source, *map(knobs.get, ("colour", "orientation", "patch_size", "patches", "seed"))
