"""Plain gradient ascent, against the fixed point."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from gaborlab.methods.contrasts import NAMED
from gaborlab.store import Record
from site_builder.findings.figures import across
from site_builder.findings.finding import (
    NEARLY_ALL,
    SAME_FIT,
    SAME_SHARE,
    Finding,
    fits_as_well,
    is_as_localised,
    is_gabor,
)
from site_builder.findings.study import Study, score

_GRADIENT = "gradient-pursuit"
_LOGCOSH, _KURTOSIS = NAMED["logcosh"], NAMED["kurtosis"]
_ENOUGH_FOR_A_MEDIAN = 5


def gradient_suffices(study: Study) -> Finding | None:
    climbs = [run for name in ("logcosh", "gauss", "abs3") for run in _fastest(study, NAMED[name])]
    matched, others = [], []
    for climb in climbs:
        dims, contrast = climb.knobs["dims"], climb.knobs["contrast"]
        if fixed := study.one("pursuit", climb, dims=dims, contrast=contrast):
            matched.append((climb, fixed))
        elif fixed := study.one("pursuit", climb, dims=dims, contrast=_LOGCOSH):
            others.append((climb, fixed))
    if not matched:
        return None

    def as_good(pairs: Sequence[tuple[Record, Record]]) -> bool:
        return all(fits_as_well(*pair) and is_as_localised(*pair) for pair in pairs)

    slowdowns = [_steps(climb) / max(1, _steps(fixed)) for climb, fixed in matched]
    holds = {
        "same": as_good(matched),
        "slower": min(slowdowns) > 1,
        "cubic": as_good(others) if others else None,
    }
    return Finding(holds, crux="same", matched=matched, others=others, slowdowns=slowdowns)


def learning_rate(study: Study) -> Finding | None:
    series = study.series(_GRADIENT, "rate", contrast=_LOGCOSH)
    if len(series) < 2:
        return None
    shares = [score(record, "mean_converged") for record in series]
    settled = list(filter(_has_converged, study.twins(series[0], "rate", "steps")))

    def spread(metric: str) -> float:
        return float(np.ptp([score(record, metric) for record in settled]))

    mixed = min(series, key=lambda record: abs(score(record, "mean_converged") - 0.5))
    run = study.load(mixed)
    converged = run.per_unit["converged"].astype(bool)
    fits = None
    if min(converged.sum(), (~converged).sum()) >= _ENOUGH_FOR_A_MEDIAN:
        fits = float(np.median(run.r2[converged])), float(np.median(run.r2[~converged]))
    holds = {
        "faster": shares[0] < shares[-1] and all(a <= b for a, b in pairwise(shares)),
        "same": None
        if len(settled) < 2
        else spread("median_r2") < SAME_FIT and spread("localised_share") < SAME_SHARE,
        "unfinished": fits and fits[1] < fits[0] - SAME_FIT,
    }
    labels = {"mean_converged": "share converged", "median_r2": "median R²"}
    curves = [across(label, series, "rate", metric) for metric, label in labels.items()]
    return Finding(holds, series=series, settled=settled, mixed=mixed, fits=fits, curves=curves)


def quickest_contrast(study: Study) -> Finding | None:
    converged = filter(_has_converged, study.featured(_GRADIENT, contrast=NAMED["abs3"]))
    cubic = max(converged, key=lambda record: record.knobs["rate"], default=None)
    twins = study.twins(cubic, "contrast") if cubic else []
    rivals = [record for record in twins if record is not cubic and _has_converged(record)]
    if not (cubic and rivals):
        return None
    holds = {"quickest": _steps(cubic) < min(map(_steps, rivals))}
    return Finding(holds, cubic=cubic, rivals=rivals)


def kurtosis(study: Study) -> Finding | None:
    def best(method: str, contrast: str) -> dict[int, Record]:
        records = sorted(study.featured(method, contrast=contrast), key=_fit)
        return {record.knobs["dims"]: record for record in records}

    pairs = []
    for method in ("fastica", "pursuit", _GRADIENT):
        quartic, logcosh = best(method, _KURTOSIS), best(method, _LOGCOSH)
        pairs += [(quartic[dims], logcosh[dims]) for dims in quartic if dims in logcosh]
    pairs.sort(key=lambda pair: (pair[0].knobs["dims"], _fit(pair[0])))
    rows = list({pair[0].knobs["dims"]: pair for pair in pairs}.values())
    if len(rows) < 2:
        return None
    rates = study.series(_GRADIENT, "rate", contrast=_KURTOSIS)
    holds = {
        "small": is_gabor(rows[0][0]),
        "wide": not is_as_localised(*rows[0]),
        "large": not is_gabor(rows[-1][0]) and not fits_as_well(*rows[-1]),
        "unstable": None
        if len(rates) < 2
        else _has_converged(rates[0]) and not _has_converged(rates[-1]),
    }
    return Finding(holds, rows=rows, rates=rates, hebbian=study.one("hebbian", contrast=_KURTOSIS))


def deflation(study: Study) -> Finding | None:
    leaky = study.one(_GRADIENT, deflate="gradient")
    twins = study.twins(leaky, "deflate") if leaky else []
    if len(twins) < 2:
        return None
    records = study.all(_GRADIENT)
    holds = {"repeats": _repeats(twins[0]), "cured": not any(map(_repeats, records))}
    repeating = sum(map(_repeats, records))
    return Finding(
        holds,
        crux="repeats",
        leaky=twins[0],
        sound=twins[1],
        total=len(records),
        repeating=repeating,
    )


def _fastest(study: Study, contrast: str) -> list[Record]:
    """For each number of dimensions, the converged run that took the fewest steps a unit."""
    converged = filter(_has_converged, study.featured(_GRADIENT, contrast=contrast))
    fastest: dict[int, Record] = {}
    for record in sorted(converged, key=_steps):
        fastest.setdefault(record.knobs["dims"], record)
    return [fastest[dims] for dims in sorted(fastest)]


def _steps(record: Record) -> float:
    return score(record, "median_iterations")


def _fit(record: Record) -> float:
    return score(record, "median_r2")


def _has_converged(record: Record) -> bool:
    return score(record, "mean_converged") >= NEARLY_ALL


def _repeats(record: Record) -> bool:
    return score(record, "distinct") < score(record, "units")
