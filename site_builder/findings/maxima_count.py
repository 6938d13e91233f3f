"""What sets the number of maxima of the constant-target utility?"""

import math
from typing import Any

import numpy as np

from gaborlab.store import Run
from site_builder.findings.conditions import Change, Condition, conditions, families, scatter, sweep
from site_builder.findings.figures import maxima
from site_builder.findings.study import Study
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
    varied = {knob: families(found, knob) for knob in _VARIED}
    changes = {
        knob: [Change(family[0], family[-1]) for family in varied[knob]]
        for knob in ("dims", "alpha", "patches")
    }
    for shape in ("relu", "signed"):
        changes[shape] = [
            Change(family[0], one)
            for family in varied["nonlinearity"]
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
        "sweeps": {knob: _sweep(varied[knob], knob) for knob in ("dims", "alpha", "patches")},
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


def _sweep(varied: list[list[Condition]], knob: str) -> list[dict[str, Any]]:
    def label(one: Condition) -> str:
        return str(one.knobs["nonlinearity"]) if knob == "alpha" else shape_name(one.run)

    labelled = {label(family[0]): family for family in varied}
    return sweep(labelled, lambda one: one.knobs[knob], "maxima")
