"""Sparse coding with gain homeostasis."""

import numpy as np

from gaborlab.store import Record
from site_builder.findings.finding import SAME_SHARE, Finding, fits_as_well
from site_builder.findings.study import Study, score

_IDLE_GAIN = 1 / 4
"""As a share of the typical Gabor's."""


def homeostasis(study: Study) -> Finding | None:
    record = _typical(study)
    plain = record and study.one(
        "sparsenet", near=record, homeostasis=False, units=record.knobs["units"]
    )
    if not (record and plain):
        return None
    run = study.load(record)
    is_gabor, gain = run.gabors.is_gabor, run.per_unit["gain"]
    gains = None
    if is_gabor.any() and not is_gabor.all():
        gains = float(np.median(gain[is_gabor])), float(np.median(gain[~is_gabor]))
    longer = _twin(study, record, "steps", -1)
    holds = {
        "behind": not fits_as_well(record, plain),
        "idle": gains and gains[1] < _IDLE_GAIN * gains[0],
        "stuck": longer
        and score(longer, "gabor_share") < score(record, "gabor_share") + SAME_SHARE,
    }
    return Finding(holds, crux="behind", run=record, plain=plain, longer=longer, gains=gains)


def easing_homeostasis(study: Study) -> Finding | None:
    record = _typical(study)
    if record is None:
        return None
    fewer = _twin(study, record, "units", 0)
    slower = _twin(study, record, "rate", 0)
    quieter = _twin(study, record, "batch", -1)
    if not (fewer or slower or quieter):
        return None

    def helps(other: Record) -> bool:
        more_gabors = score(other, "gabor_share") > score(record, "gabor_share")
        return more_gabors and not fits_as_well(record, other)

    changes = {"fewer": fewer, "slower": slower, "quieter": quieter}
    rows = [*study.twins(record, "units"), *filter(None, (slower, quieter))]
    holds = {name: other and helps(other) for name, other in changes.items()}
    return Finding(holds, run=record, rows=rows, changes=changes)


def _typical(study: Study) -> Record | None:
    return study.one("sparsenet", homeostasis=True)


def _twin(study: Study, record: Record, knob: str, end: int) -> Record | None:
    """The run at one end of the knob's range, unless that is the run itself."""
    twin = study.twins(record, knob)[end]
    return None if twin is record else twin
