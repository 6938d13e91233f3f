"""Open question 2: what sets the number of maxima of the constant-target utility?"""

import math
from collections import defaultdict
from typing import Any

import numpy as np

from gaborlab.store import Run
from site_builder.findings.conditions import Change, Condition, conditions, scatter
from site_builder.findings.figures import line, maxima
from site_builder.findings.study import Study, setup
from site_builder.findings.wording import shape_name

_HOLDS_UP = 0.5
"""A maximum holds up if it keeps this share of its excess over a Gaussian on held-out patches."""
_VARIED = ("nonlinearity", "alpha", "dims", "patches")
_FEWEST_TO_CORRELATE = 5
_TAILS = {"abs": 1, "relu": 0.5, "signed": 0}
"""E[σ(u)] for a symmetric u, as a share of E[|u|^α]."""


def maxima_count(study: Study) -> dict[str, Any] | None:
    records = study.all("agf", alpha=lambda alpha: alpha >= 2)
    found = conditions(study, records, "question-2", _measure)
    found.sort(key=lambda one: [one.knobs[knob] for knob in _VARIED])
    families = {knob: _families(found, knob) for knob in _VARIED}
    changes = {
        knob: [Change(family[0], family[-1]) for family in families[knob]]
        for knob in ("dims", "alpha", "patches")
    }
    for shape in ("relu", "signed"):
        changes[shape] = [
            Change(family[0], one)
            for family in families["nonlinearity"]
            for one in family
            if (family[0].knobs["nonlinearity"], one.knobs["nonlinearity"]) == ("abs", shape)
        ]
    if not any(changes.values()):
        return None
    clear = [
        (name, change) for name in changes for change in changes[name] if change.direction("maxima")
    ]
    return {
        "conditions": found,
        "changes": changes,
        "strongest": max(clear, key=lambda named: abs(_log_ratio(named[1])), default=None),
        "overfitted": [one for one in found if one.median("kept") < _HOLDS_UP],
        "agreement": _total(found, "agreeing") / _total(found, "maxima"),
        "correlation": _rank_correlation(found, "kept", "maxima"),
        "sweeps": {knob: _sweep(families[knob], knob) for knob in ("dims", "alpha", "patches")},
        "survival": scatter(found, lambda one: one.knobs["nonlinearity"], "kept", "maxima"),
        "holds_up": _HOLDS_UP,
    }


def gaussian_utility(nonlinearity: str, alpha: float) -> float:
    """E[σ(u)] for a standard normal u."""
    moment: float = 2 ** (alpha / 2) * math.gamma((alpha + 1) / 2) / math.sqrt(math.pi)
    return _TAILS[nonlinearity] * moment


def _measure(run: Run) -> dict[str, float]:
    knobs, peaks = run.record.knobs, maxima(run)
    gaussian = gaussian_utility(knobs["nonlinearity"], knobs["alpha"])
    trained, held_out = (run.per_unit[name][peaks] for name in ("utility", "held_out_utility"))
    kept = (held_out - gaussian) / (trained - gaussian)
    return {
        "maxima": len(peaks),
        "found_once": int(np.sum(np.bincount(run.per_unit["cluster"]) == 1)),
        "gabors": int(np.sum(run.gabors.is_gabor[peaks])),
        "kept": float(np.median(kept)),
        "agreeing": int(np.sum((kept >= _HOLDS_UP) == run.gabors.is_gabor[peaks])),
        "holding": int(np.sum(kept >= _HOLDS_UP)),
    }


def _families(found: list[Condition], knob: str) -> list[list[Condition]]:
    """The sets of conditions that differ in this knob alone, in its order."""
    families = defaultdict(list)
    for condition in sorted(found, key=lambda one: one.knobs[knob]):
        families[setup(condition.run, knob, "seed")].append(condition)
    return [family for family in families.values() if len(family) > 1]


def _total(found: list[Condition], measure: str) -> float:
    return sum(sum(one.values[measure]) for one in found)


def _log_ratio(change: Change) -> float:
    return math.log(change.after.median("maxima") / change.before.median("maxima"))


def _rank_correlation(found: list[Condition], *measures: str) -> float | None:
    """Spearman's, between the conditions' medians."""
    medians = np.array([[one.median(measure) for one in found] for measure in measures])
    if len(found) < _FEWEST_TO_CORRELATE or not np.ptp(medians, axis=1).all():
        return None
    # Ties share a rank. SciPy would do this, but takes longer to import than both tabs to build.
    ranks = np.sign(medians[:, :, None] - medians[:, None, :]).sum(axis=2)
    return float(np.corrcoef(ranks)[0, 1])


def _sweep(families: list[list[Condition]], knob: str) -> list[dict[str, Any]]:
    """For each family, a dot for each seed and a line through the medians."""
    series = []
    for family in families:
        run, colour = family[0].run, _colour(family[0])
        label = run.knobs["nonlinearity"] if knob == "alpha" else shape_name(run)
        seeds = [(one.knobs[knob], count) for one in family for count in one.values["maxima"]]
        x, medians = zip(*((one.knobs[knob], one.median("maxima")) for one in family), strict=True)
        series.append(line(label, x, medians, colour=colour))
        series.append(line("", *zip(*seeds, strict=True), colour=colour, dots=True, line=False))
    return series


def _colour(condition: Condition) -> str:
    return f"var(--series-{list(_TAILS).index(condition.knobs['nonlinearity']) + 1})"
