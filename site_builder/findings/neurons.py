"""Neurons that all climb one landscape."""

import numpy as np

from gaborlab.analysis.summary import ALIGNED_DEGREES
from gaborlab.store import Record
from site_builder.findings.conditions import conditions
from site_builder.findings.figures import activation_order, line, maxima
from site_builder.findings.finding import NEARLY_ALL, Finding, has_collapsed
from site_builder.findings.study import Study, differences, score
from site_builder.findings.wording import shape_name

_AXES = {"vertical": 90, "horizontal": 0}
# With no preference, a ninth of the units would lie within 10° of any one orientation.
_FAVOURED_SHARE = 1 / 3
_RULE = {"activation", "initial_norm", "seed"}


def collapse(study: Study) -> Finding | None:
    record = _typical(study)
    if record is None:
        return None
    seeds = study.twins(record, "seed")
    runs = map(study.load, seeds)
    wins = sum(run.per_unit["utility"][maxima(run)].argmax() == 0 for run in runs)
    holds = {"few": all(map(has_collapsed, seeds)), "highest": wins > len(seeds) / 2}
    return Finding(holds, crux="few", run=record, seeds=seeds, wins=wins)


def orientation(study: Study) -> Finding | None:
    upright = _typical(study)
    twins = study.twins(upright, "orientation") if upright else []
    turned = [record for record in twins if record is not upright]
    if not (upright and turned):
        return None
    other, favourite = sorted(_AXES, key=lambda name: score(upright, name))

    def favours(record: Record, name: str) -> bool:
        return score(record, name) > _FAVOURED_SHARE * score(record, "units")

    run = study.load(upright)
    angle = float(run.gabors.orientation[run.per_unit["utility"].argmax()])
    holds = {
        "best": abs((angle - _AXES[favourite] + 90) % 180 - 90) <= ALIGNED_DEGREES,
        "favourite": favours(upright, favourite),
        "turns": all(favours(run, other) and not favours(run, favourite) for run in turned),
    }
    facts = {"favourite": favourite, "other": other, "angle": angle}
    return Finding(holds, crux="turns", upright=upright, turned=turned, **facts)


def constant_target(study: Study) -> Finding | None:
    records = study.featured("agf", sequential=True)
    if not records:
        return None
    records.sort(key=lambda record: (record.knobs["dims"], record.knobs["nonlinearity"]))
    rows, curves = [], []
    for record in records:
        run = study.load(record)
        gabors = run.gabors.is_gabor[activation_order(run)]
        dormant = np.unique(run.per_unit["cluster"][run.per_unit["activated_at"] < 0])
        rows.append({"gabors": np.count_nonzero(gabors), "dormant": len(dormant)})
        label = f"{shape_name(record)}, M = {record.knobs['dims']}"
        active, first = np.unique(run.curves["active"], return_index=True)
        curves.append(line(label, active, run.curves["residual"][first]))
    tested = study.all("agf", sequential=True, activation="threshold")
    rules = conditions(study, tested)[:1]
    if rules:
        like = [r for r in study.all("agf", sequential=True) if differences(r, tested[0]) <= _RULE]
        rules = conditions(study, like)[:1] + rules
    by_threshold = rules[-1].records if rules else []
    holds = {
        "stalls_by_threshold": all(map(_stalls, by_threshold)) if rules else None,
        "collapsed_by_threshold": all(map(has_collapsed, by_threshold)) if rules else None,
        "stalls": all(map(_stalls, records)),
        "collapsed": all(map(has_collapsed, records)),
    }
    return Finding(holds, records=records, rows=rows, curves=curves, rules=rules)


def _stalls(record: Record) -> bool:
    return score(record, "final_residual") > NEARLY_ALL


def _typical(study: Study) -> Record | None:
    return study.one("agf", alpha=lambda alpha: alpha > 2)
