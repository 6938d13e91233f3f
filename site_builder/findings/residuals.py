"""Neurons that reconstruct the patch."""

import math
from itertools import pairwise

import numpy as np

from gaborlab.analysis.summary import END_UNITS
from gaborlab.common.arrays import Array
from gaborlab.methods import METHODS
from gaborlab.methods.contrasts import NAMED
from gaborlab.store import Record, Run
from site_builder.findings.figures import across, in_order, line
from site_builder.findings.finding import (
    NEARLY_ALL,
    SAME_FIT,
    SAME_SHARE,
    Finding,
    fits_as_well,
    has_few_localised,
    is_diverse,
    is_gabor,
)
from site_builder.findings.study import Study, score
from site_builder.results.method_groups import TABS

_RECONSTRUCTING = ("agf-residual", "agf-iterated")
_NOTHING_LEFT = 1e-3


def diversity(study: Study) -> Finding | None:
    records = study.featured("agf-residual", alpha=_is_superlinear)
    if not records or score(records[0], "final_active") < 2:
        return None
    record, run = records[0], study.load(records[0])
    first, last = _gabors_at_the_ends(run)
    holds = {
        "spread": all(map(is_diverse, records)),
        "first": first.mean() > 1 / 2,
        "last": last.mean() <= 1 / 2,
        "outputs": score(record, "output_r2") < score(record, "median_r2") + SAME_FIT,
    }
    facts = {
        "ends": len(first),
        "gabors": [first.sum(), last.sum()],
        "dots": [in_order("", run.r2)],
    }
    return Finding(holds, crux="spread", run=record, records=records, **facts)


def one_at_a_time(study: Study) -> Finding | None:
    neurons = study.one("agf-iterated", alpha=_is_superlinear)
    pursuit = neurons and study.one(
        "pursuit", contrast=NAMED["logcosh"], dims=neurons.knobs["dims"]
    )
    if not (neurons and pursuit):
        return None
    runs = study.load(neurons), study.load(pursuit)
    dots = [in_order(METHODS[run.record.method].title, run.r2) for run in runs]
    gabors = [np.count_nonzero(run.gabors.is_gabor) for run in runs]
    holds = {
        "first": fits_as_well(neurons, pursuit, "first_r2"),
        "last": _gabors_at_the_ends(runs[0])[1].mean() <= 1 / 2,
        "sooner": gabors[0] < gabors[1] - SAME_SHARE * score(pursuit, "units"),
    }
    return Finding(holds, crux="sooner", neurons=neurons, pursuit=pursuit, dots=dots, gabors=gabors)


def variance_left(study: Study) -> Finding | None:
    found = [
        study.series(method, "alpha", nonlinearity=shape)
        for method in _RECONSTRUCTING
        for shape in ("signed", "relu")
    ]
    series = [records for records in found if len(records) > 1]
    if not series:
        return None
    rises = all(
        score(milder, "final_residual") < score(steeper, "final_residual")
        for records in series
        for milder, steeper in pairwise(records)
    )
    # The two methods' curves can lie on top of each other.
    curves = [
        across(_family(records[0]), records, "alpha", "final_residual")
        | {"dashed": records[0].method == "agf-iterated"}
        for records in series
    ]
    return Finding({"rises": rises}, longest=max(series, key=len), curves=curves)


def starts(study: Study) -> Finding | None:
    series = study.series("agf-iterated", "alpha", starts=lambda starts: starts > 1)
    mild = [record for record in series if record.knobs["alpha"] <= 2]
    steep = [record for record in series if record.knobs["alpha"] >= 3]
    if not (mild and steep):
        return None

    def agree(record: Record) -> bool:
        return score(record, "median_agreement") > NEARLY_ALL

    holds = {"agree": all(map(agree, mild)), "disagree": not any(map(agree, steep))}
    early = [np.median(study.load(one).per_unit["agreement"][:END_UNITS]) for one in series]
    curves = [
        across("all neurons", series, "alpha", "median_agreement"),
        line("the first neurons", [one.knobs["alpha"] for one in series], early, dots=True),
    ]
    return Finding(holds, mild=mild, steep=steep, curves=curves)


def linear(study: Study) -> Finding | None:
    def complete(method: str, whiten: bool) -> Record | None:
        records = study.all(method, nonlinearity="signed", alpha=1, whiten=whiten)
        return next((record for record in records if _spans_its_space(record)), None)

    white = complete("agf-residual", whiten=True) or complete("agf-iterated", whiten=True)
    raw = complete("agf-iterated", whiten=False)
    if white is None:
        return None
    in_place = None
    if raw:
        components = study.load(raw).per_unit["component"][: raw.knobs["dims"]]
        in_place = np.count_nonzero(components == np.arange(len(components)))
    holds = {
        "exact": score(white, "final_residual") < _NOTHING_LEFT,
        "shapeless": has_few_localised(white) and not is_gabor(white),
        "ordered": raw and (in_place or 0) >= NEARLY_ALL * raw.knobs["dims"],
    }
    return Finding(holds, white=white, raw=raw, in_place=in_place)


def schedule(study: Study) -> Finding | None:
    typical = study.one("agf-iterated", alpha=_is_superlinear)
    twins = study.twins(typical, "rate", "decay") if typical else []
    # A random start is about a right angle from any one direction.
    short = next((record for record in twins if _reach(record) < math.pi / 2), None)
    long = next((record for record in twins if _reach(record) > math.pi), None)
    if not (short and long):
        return None
    holds = {"worse": not fits_as_well(short, long, "first_r2")}
    return Finding(holds, short=short, long=long, reaches=[_reach(short), _reach(long)])


def _gabors_at_the_ends(run: Run) -> tuple[Array, Array]:
    """Which are Gabors, of the units that `first_r2` and `last_r2` sum up."""
    ends = max(1, min(END_UNITS, len(run.r2) // 2))
    return run.gabors.is_gabor[:ends], run.gabors.is_gabor[-ends:]


def _reach(record: Record) -> float:
    """The sum of a neuron's steps, in radians."""
    knobs = record.knobs
    return float(sum(knobs["rate"] * knobs["decay"] ** step for step in range(knobs["steps"])))


def _spans_its_space(record: Record) -> bool:
    in_use = "final_active" if record.method == "agf-residual" else "final_found"
    return score(record, in_use) >= score(record, "dims")


def _family(record: Record) -> str:
    return f"{TABS[record.method]}, {record.knobs['nonlinearity']}"


def _is_superlinear(alpha: float) -> bool:
    return alpha > 1
