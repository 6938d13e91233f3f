"""Experiments that were repeated over seeds, and which of their differences are clear."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gaborlab.store import Record, Run
from site_builder.findings.figures import line
from site_builder.findings.study import Study, differences, score, setup

# By chance alone, three seeds all beat three others one time in twenty.
_FEWEST_SEEDS = 3


@dataclass(frozen=True, eq=False)
class Condition:
    """One setting of the knobs."""

    records: list[Record]
    """One for each seed."""
    values: dict[str, list[float]]
    """Each measure, for each seed; NaN where it is undefined."""

    @property
    def run(self) -> Record:
        return self.records[0]

    @property
    def knobs(self) -> dict[str, Any]:
        return self.run.knobs

    def median(self, measure: str) -> float:
        return float(np.median(self.values[measure]))

    def differences(self, other: "Condition") -> set[str]:
        return differences(self.run, other.run) - {"seed"}


@dataclass(frozen=True)
class Change:
    before: Condition
    after: Condition

    def direction(self, measure: str) -> int:
        """1 if every seed after is above every seed before, −1 if below, and otherwise 0."""
        before, after = self.before.values[measure], self.after.values[measure]
        if min(len(before), len(after)) < _FEWEST_SEEDS:
            return 0
        return int(np.min(after) > np.max(before)) - int(np.max(after) < np.min(before))


def effect(changes: Sequence[Change], measure: str) -> str:
    """Always "up" or "down"; "sometimes up" or "sometimes down"; "mixed"; or "unclear"."""
    directions = {change.direction(measure) for change in changes}
    if directions <= {0}:
        return "unclear"
    if directions >= {1, -1}:
        return "mixed"
    return ("sometimes " if 0 in directions else "") + ("up" if 1 in directions else "down")


def conditions(
    study: Study,
    records: Sequence[Record],
    tag: str = "",
    measure: Callable[[Run], Mapping[str, float]] | None = None,
) -> list[Condition]:
    """The runs, or those with the tag, grouped by all their knobs but the seed.

    Their values are their metrics, and whatever `measure` adds.
    """
    groups: dict[object, dict[int, Record]] = defaultdict(dict)
    for record in records:
        if not tag or tag in record.tags:
            groups[setup(record, "seed")].setdefault(record.knobs["seed"], record)
    found = []
    for by_seed in groups.values():
        repeats = [by_seed[seed] for seed in sorted(by_seed)]
        values = {name: [score(run, name) for run in repeats] for name in repeats[0].metrics}
        if measure:
            rows = [measure(study.load(record)) for record in repeats]
            values |= {name: [row[name] for row in rows] for name in rows[0]}
        found.append(Condition(repeats, values))
    return found


def families(found: Sequence[Condition], knob: str) -> list[list[Condition]]:
    """The sets of conditions that differ in this knob alone, in its order."""
    alike = defaultdict(list)
    for one in found:
        if knob in one.knobs:
            alike[setup(one.run, knob, "seed")].append(one)
    ordered = (sorted(family, key=lambda one: one.knobs[knob]) for family in alike.values())
    return [family for family in ordered if len(family) > 1]


def sweep(
    labelled: Mapping[str, Sequence[Condition]], across: Callable[[Condition], float], measure: str
) -> list[dict[str, Any]]:
    """For each family, a dot for each seed and a line through the medians."""
    series = []
    for index, (label, family) in enumerate(labelled.items()):
        colour = f"var(--series-{index % 6 + 1})"
        seeds = [(across(one), value) for one in family for value in one.values[measure]]
        medians = [one.median(measure) for one in family]
        series.append(line(label, map(across, family), medians, colour=colour))
        series.append(line("", *zip(*seeds, strict=True), colour=colour, dots=True, line=False))
    return series


def scatter(
    found: Sequence[Condition], label: Callable[[Condition], str], across: str, up: str
) -> list[dict[str, Any]]:
    """A dot for each run, and a series for each label."""
    series = []
    for name in dict.fromkeys(map(label, found)):
        members = [one.values for one in found if label(one) == name]
        x, y = ([value for values in members for value in values[key]] for key in (across, up))
        series.append(line(name, x, y, dots=True, line=False))
    return series
