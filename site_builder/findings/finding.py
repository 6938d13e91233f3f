"""What a check returns, and the standards that all checks share."""

from collections.abc import Mapping
from typing import Any

from gaborlab.store import Record
from site_builder.findings.study import score

SAME_FIT = 0.05
"""Median R² values that are closer than this count as equally good."""
SAME_SHARE = 0.1
"""Likewise for shares of a run's units."""
NEARLY_ALL = 0.9


class Finding:
    """The outcome of testing one claim, and the facts that its template prints.

    `holds` has an entry for each part of the claim: None where the runs cannot test that part.
    If the part named by `crux` fails, so does the claim, whatever the others show.
    """

    def __init__(self, holds: Mapping[str, object], /, crux: str = "", **facts: Any) -> None:
        self.holds = {part: None if held is None else bool(held) for part, held in holds.items()}
        self.crux = crux
        self.facts = facts

    @property
    def verdict(self) -> str:
        outcomes = set(self.holds.values()) - {None}
        if True not in outcomes or self.holds.get(self.crux) is False:
            return "fails"
        return "partly" if False in outcomes else "holds"


def is_gabor(record: Record) -> bool:
    """Whether the run's typical unit is a Gabor."""
    return score(record, "gabor_share") > 1 / 2


def fits_as_well(record: Record, other: Record, metric: str = "median_r2") -> bool:
    return score(record, metric) > score(other, metric) - SAME_FIT


def is_as_localised(record: Record, other: Record) -> bool:
    return score(record, "localised_share") > score(other, "localised_share") - SAME_SHARE


def has_few_localised(record: Record) -> bool:
    return score(record, "localised_share") < 1 - NEARLY_ALL


def is_diverse(record: Record) -> bool:
    """Whether nearly every unit has a direction of its own."""
    return score(record, "distinct") >= NEARLY_ALL * score(record, "units")


def has_collapsed(record: Record) -> bool:
    """Whether the units point in under a quarter of the directions that a basis would."""
    return score(record, "distinct") < min(score(record, "units"), score(record, "dims")) / 4
