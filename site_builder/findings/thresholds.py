"""The first open question: can neurons that reconstruct be both diverse and Gabors?"""

import re
from typing import Any

from gaborlab.methods.contrasts import NAMED
from site_builder.findings.conditions import Change, Condition, conditions, families, sweep
from site_builder.findings.finding import is_diverse, is_gabor
from site_builder.findings.study import Study, score
from site_builder.findings.wording import title
from site_builder.results.method_groups import has_tiles

_THRESHOLDED = re.compile(r"relu\(u(?:-([\d.]+))?\)")


def thresholds(study: Study) -> dict[str, Any] | None:
    records = study.every("agf-residual") + study.every("agf-iterated")
    found = conditions(study, [run for run in records if _is_tested(run.knobs)], "thresholds")
    if len(found) < 2:
        return None
    found.sort(key=_place_in_table)
    winners = [one for one in found if all(map(is_diverse, one.records)) and _gabors(one)]
    # The answer is told through the setting that has the most to be compared with.
    best = max(
        winners or found,
        key=lambda one: (len(_without(one, found)), has_tiles(one.run), _count(one)),
    )
    by_patches = families(found, "patches")
    like_best = [one for one in found if one.differences(best) <= {"contrast"}]
    levels = [one for one in like_best if one.run.method == best.run.method and _level(one) >= 0]
    return {
        "conditions": found,
        "best": best,
        "winners": winners,
        "most": max(found, key=_count),
        "queue": max(
            (one for one in found if one.run.method != best.run.method),
            key=_count,
            default=None,
        ),
        "without": _without(best, found),
        "patches": [Change(family[0], family[-1]) for family in by_patches],
        "stays_sparse": all(
            score(run, "median_held_out_kurtosis") > score(run, "held_out_random_kurtosis")
            for run in best.records
        ),
        "ica": study.one("fastica", contrast=NAMED["logcosh"], dims=best.knobs["dims"]),
        "by_patches": sweep(
            {
                _label(f[0]): f
                for f in by_patches
                if f[0].knobs["contrast"] == best.knobs["contrast"]
            },
            lambda one: one.knobs["patches"],
            "distinct_gabors",
        ),
        "by_threshold": sweep({"": levels}, _level, "distinct_gabors") if levels[1:] else [],
    }


def _without(setting: Condition, found: list[Condition]) -> dict[str, Change]:
    """From the setting with one thing taken away, to the setting itself."""
    plainest = {
        knob: min(family, key=_place_in_table)
        for knob in ("contrast", "joint", "patches")
        for family in families(found, knob)
        if setting in family
    }
    return {knob: Change(one, setting) for knob, one in plainest.items() if one is not setting}


def _count(condition: Condition) -> float:
    return condition.median("distinct_gabors")


def _is_tested(knobs: dict[str, Any]) -> bool:
    return bool(knobs["contrast"] and knobs["held_out_images"])


def _gabors(condition: Condition) -> bool:
    return all(map(is_gabor, condition.records))


def _level(condition: Condition) -> float:
    """The t of relu(u − t), or −1 for another σ."""
    match = _THRESHOLDED.fullmatch(condition.knobs["contrast"])
    return float(match[1] or 0) if match else -1


def _place_in_table(one: Condition) -> tuple[Any, ...]:
    knobs = one.knobs
    return one.run.method != "agf-residual", _level(one), knobs.get("joint", 0), knobs["patches"]


def _label(one: Condition) -> str:
    joint = one.knobs.get("joint")
    return title(one.run).lower() if joint is None else "joint" if joint else "frozen"
