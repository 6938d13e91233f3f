"""Which results come from the images, and which from having too few patches of them."""

from collections.abc import Callable
from typing import Any

from gaborlab.methods.contrasts import NAMED
from gaborlab.store import Record
from site_builder.findings.conditions import Change, Condition, conditions, families, sweep
from site_builder.findings.finding import SAME_SHARE, Finding, has_collapsed, is_gabor
from site_builder.findings.study import Study, differences, score

_NEXT_TO_NONE = 0.05


def controls(study: Study) -> Finding | None:
    rows = {}
    for control in ("scrambled", "white-noise"):
        for found in conditions(study, study.all("fastica", control=control))[:1]:
            if twins := [
                r for r in study.twins(found.run, "control") if r.knobs["control"] == "none"
            ]:
                rows[control] = found, twins[0]
    if not rows:
        return None
    holds = dict.fromkeys(("scrambled", "white-noise")) | {
        control: max(found.values["gabor_share"]) < _NEXT_TO_NONE
        for control, (found, _) in rows.items()
    }
    return Finding(holds, rows=rows)


def more_patches(study: Study) -> Finding | None:
    def series(method: str, contrast: str) -> list[Condition]:
        records = study.all(method, contrast=NAMED[contrast], held_out_images=bool)
        return max(families(conditions(study, records), "patches"), key=len, default=[])

    quartic = {
        method: found for method in ("fastica", "hebbian") if (found := series(method, "kurtosis"))
    }
    if not quartic:
        return None
    changes = {method: Change(found[0], found[-1]) for method, found in quartic.items()}
    holds = dict.fromkeys(("fastica", "hebbian")) | {
        method: not any(map(is_gabor, change.before.records))
        and all(map(is_gabor, change.after.records))
        for method, change in changes.items()
    }
    holds["overfitted"] = all(
        change.direction("median_kurtosis") < 0 < change.direction("median_held_out_kurtosis")
        for change in changes.values()
    )
    logcosh = series("fastica", "logcosh")
    labels = {"fastica": "FastICA, kurtosis", "hebbian": "Hebbian"}
    curves = {labels[method]: found for method, found in quartic.items()}
    curves |= {"FastICA, log cosh": logcosh} if logcosh else {}
    return Finding(
        holds,
        changes=changes,
        logcosh=logcosh,
        rows=curves,
        curves=sweep(curves, lambda one: one.knobs["patches"], "median_r2"),
    )


def retrials(study: Study) -> Finding | None:
    """Each earlier failure is put to the test that found it, on a far larger sample."""

    def behind(method: str, metric: str) -> Callable[[Record], bool]:
        def is_behind(record: Record) -> bool:
            rival = study.one(method, contrast=NAMED["logcosh"], dims=record.knobs["dims"])
            return rival is not None and score(record, metric) < score(rival, metric) - SAME_SHARE

        return is_behind

    def no_gabor(record: Record) -> bool:
        return not is_gabor(record)

    shares, local = "gabor_share", "localised_share"
    failures: dict[str, tuple[str, dict[str, Any], str, Callable[[Record], bool]]] = {
        "shallow": ("agf", {"alpha": 1.5}, shares, no_gabor),
        "steep": ("agf", {"alpha": 4}, shares, no_gabor),
        "crowded": ("agf", {"alpha": 2.5}, "distinct", has_collapsed),
        "long": ("agf", {"alpha": 2.5}, local, behind("fastica", local)),
        "deflated": ("pursuit", {"contrast": NAMED["logcosh"]}, shares, behind("fastica", shares)),
        "cubic": ("gradient-pursuit", {"contrast": NAMED["abs3"]}, local, behind("pursuit", local)),
    }
    rows, holds = {}, dict[str, bool | None].fromkeys(failures)
    for name, (method, knobs, metric, fails) in failures.items():
        records = study.all(method, **knobs)
        for many in conditions(study, records, "retrial")[:1]:
            smaller = [run for run in records if _is_smaller_twin(run, many.run)]
            for few in conditions(study, smaller)[:1]:
                if _usually(fails, few):
                    rows[name], holds[name] = (Change(few, many), metric), _usually(fails, many)
    return Finding(holds, rows=rows) if rows else None


def _is_smaller_twin(record: Record, other: Record) -> bool:
    smaller = record.knobs["patches"] < other.knobs["patches"]
    return smaller and differences(record, other) <= {"patches", "seed"}


def _usually(test: Callable[[Record], bool], condition: Condition) -> bool:
    return sum(map(test, condition.records)) > len(condition.records) / 2
