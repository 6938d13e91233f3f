"""Does a network that follows the theory more closely give diversity and Gabors at once?"""

import math
from itertools import permutations
from typing import Any

import numpy as np

from gaborlab.methods.contrasts import NAMED
from gaborlab.store import Run
from site_builder.findings.conditions import Change, Condition, conditions, scatter
from site_builder.findings.figures import activation_order
from site_builder.findings.finding import is_diverse, is_gabor
from site_builder.findings.study import Study, anything
from site_builder.formats import scientific

_RUSH = 0.2
"""A gap between activations, as a share of the timer's."""


def closer_to_theory(study: Study) -> dict[str, Any] | None:
    records = study.all("agf-residual", activation=anything, joint=anything)
    found = conditions(study, records, "question-1", _measure)
    if len(found) < 2:
        return None
    found.sort(key=_place_in_table)
    pairs = [Change(before, after) for before, after in permutations(found, 2)]
    base = found[0]
    on_threshold = [one for one in found if one.knobs["activation"] == "threshold"]
    gaps = [gap for one in on_threshold if math.isfinite(gap := one.median("gap"))]
    return {
        "conditions": found,
        "base": base,
        "winners": [
            one for one in found if all(is_diverse(r) and is_gabor(r) for r in one.records)
        ],
        "best": max(found, key=lambda one: one.median("distinct_gabors")),
        "ica": study.one("fastica", contrast=NAMED["logcosh"], dims=base.knobs["dims"]),
        "threshold": [pair for pair in pairs if _turns_to_threshold(pair)],
        "gaps": gaps,
        "in_a_rush": all(gap < _RUSH * base.knobs["interval"] for gap in gaps),
        "joint": [pair for pair in pairs if _trains_jointly(pair)],
        "finer": [pair for pair in pairs if _steps_more_finely(pair)],
        "diversity": scatter(found, _family, "distinct", "distinct_gabors"),
        "sparseness": scatter(found, _family, "final_residual", "median_kurtosis"),
        "rule": rule,
    }


def rule(condition: Condition) -> str:
    knobs = condition.knobs
    if knobs["activation"] == "timer":
        return "timer"
    return f"threshold, ε = {scientific(knobs['initial_norm'], 1)}"


def _measure(run: Run) -> dict[str, float]:
    gaps = np.diff(run.per_unit["activated_at"][activation_order(run)])
    return {"gap": float(np.median(gaps)) if len(gaps) else math.nan}


def _place_in_table(condition: Condition) -> tuple[Any, ...]:
    knobs = condition.knobs
    return knobs["joint"], knobs["activation"] != "timer", -knobs["initial_norm"], -knobs["rate"]


def _differ_only(change: Change, *knobs: str) -> bool:
    # A run whose neurons all activate early is cut short, since nothing moves after that.
    return change.before.differences(change.after) <= {*knobs, "steps"}


def _turns_to_threshold(change: Change) -> bool:
    rules = change.before.knobs["activation"], change.after.knobs["activation"]
    return rules == ("timer", "threshold") and _differ_only(change, "activation", "initial_norm")


def _trains_jointly(change: Change) -> bool:
    before, after = change.before.knobs["joint"], change.after.knobs["joint"]
    return before == 0 < after and _differ_only(change, "joint")


def _steps_more_finely(change: Change) -> bool:
    return change.after.knobs["rate"] < change.before.knobs["rate"] and _differ_only(change, "rate")


def _family(condition: Condition) -> str:
    return f"{condition.knobs['activation']}, {'joint' if condition.knobs['joint'] else 'frozen'}"
