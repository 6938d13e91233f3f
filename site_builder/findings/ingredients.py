"""What it takes to get Gabors."""

from typing import Any

import numpy as np

from gaborlab.analysis.directions import SAME_DIRECTION
from gaborlab.methods import METHODS
from gaborlab.methods.contrasts import NAMED
from gaborlab.store import Record, Run
from site_builder.findings.finding import (
    SAME_FIT,
    SAME_SHARE,
    Finding,
    fits_as_well,
    has_few_localised,
    is_as_localised,
    is_gabor,
)
from site_builder.findings.study import Study, score

_HANDFUL = 5
_NEARLY_THE_TOP = 0.95


def every_method(study: Study) -> Finding | None:
    best = [max(runs, key=_localised_count) for runs in map(study.every, METHODS) if runs]
    if len(best) < 2:
        return None
    lacking = [record for record in best if _localised_count(record) < _HANDFUL]
    rows = [(record, _localised_count(record)) for record in best]
    return Finding({"all": not lacking}, rows=rows, lacking=lacking, handful=_HANDFUL)


def no_model(study: Study) -> Finding | None:
    ica = study.one("fastica", contrast=NAMED["logcosh"])
    coding = study.one("sparsenet", homeostasis=False)
    if not (ica and coding):
        return None
    clean = fits_as_well(ica, coding) and is_as_localised(ica, coding)
    return Finding({"as_clean": clean}, ica=ica, coding=coding)


def mild_power(study: Study) -> Finding | None:
    neurons = study.one("agf", nonlinearity="abs", alpha=_is_mild)
    ica = neurons and study.one("fastica", contrast=NAMED["logcosh"], dims=neurons.knobs["dims"])
    if not (neurons and ica):
        return None
    seeds = study.twins(neurons, "seed")

    def shortfall(metric: str) -> float:
        return score(ica, metric) - float(np.median([score(seed, metric) for seed in seeds]))

    holds = {
        "fit": shortfall("median_r2") < SAME_FIT,
        "localised": shortfall("localised_share") < SAME_SHARE,
    }
    return Finding(holds, neurons=neurons, seeds=seeds, ica=ica)


def exponent(study: Study) -> Finding | None:
    series = study.series("agf", "alpha", nonlinearity="abs")
    mild = next((record for record in series if _is_mild(record.knobs["alpha"])), None)
    shallow = next((record for record in series if record.knobs["alpha"] < 2), None)
    steep = next((record for record in series if record.knobs["alpha"] >= 4), None)
    if not (mild and (shallow or steep)):
        return None
    holds = {
        "mild": is_gabor(mild),
        "shallow": shallow and not is_gabor(shallow),
        "steep": steep and not fits_as_well(steep, mild),
    }
    return Finding(holds, series=series, mild=mild, shallow=shallow, steep=steep)


def whitening(study: Study) -> Finding | None:
    records = study.featured("agf", whiten=False, alpha=lambda alpha: alpha >= 2)
    records.sort(key=lambda record: (record.knobs["nonlinearity"], record.knobs["alpha"]))
    rows = [row for record in records if (row := _against_first_component(study.load(record)))]
    if not rows:
        return None
    strays = [row for row in rows if row["cosine"] < SAME_DIRECTION]
    holds = {
        "single": all(score(row["run"], "distinct") == 1 for row in rows),
        "variance": all(row["variance"] > _NEARLY_THE_TOP for row in rows),
        "first": not strays,
        "unlocalised": all(has_few_localised(row["run"]) for row in rows),
    }
    return Finding(holds, rows=rows, strays=strays)


def _against_first_component(run: Run) -> dict[str, Any] | None:
    dims = run.record.knobs["dims"]
    if run.spectrum is None or dims < 2:
        return None
    # Unwhitened data is scaled to a mean variance of one.
    top = run.spectrum[0] / run.spectrum[:dims].mean()
    return {
        "run": run.record,
        "cosine": float(np.median(run.per_unit["first_component"])),
        "variance": float(np.median(run.per_unit["variance"]) / top),
        "runner_up": float(run.spectrum[1] / run.spectrum[0]),
    }


def _is_mild(alpha: float) -> bool:
    return 2 < alpha <= 3


def _localised_count(record: Record) -> int:
    return round(score(record, "localised_share") * score(record, "units"))
