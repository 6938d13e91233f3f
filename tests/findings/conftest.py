"""The published runs, copies of them with other results, and the words that they lead to."""

import html
import re
from dataclasses import replace
from functools import cache

import pytest

from gaborlab.store import list_runs, load_run
from gaborlab.training.reproduction import with_every_knob
from site_builder.findings.study import Study
from site_builder.findings.tabs import render_tab
from site_builder.site import Site

_FIT = {"r2": 0.9, "x": 8, "y": 8, "frequency": 0.2, "sigma_across": 2, "sigma_along": 3}
STRIPES = {f"gabor_{name}": value for name, value in _FIT.items()}
"""Changes that make every unit a Gabor."""


@pytest.fixture(scope="session")
def records():
    return list(map(with_every_knob, list_runs()))


@pytest.fixture(scope="session")
def study_of(records):
    """study_of(pattern, **changes) is the published runs, with those that match altered.

    A change names a metric, or a per-unit array as `unit_NAME` or `gabor_NAME`. It is a value, or
    a function of the run. `only` keeps just the runs whose names match it.
    """
    by_name = {record.name: record for record in records}
    load = cache(lambda name: replace(load_run(name), record=by_name[name]))

    def make(pattern="$^", only=".*", **changes):
        runs = {
            record.name: _altered(load(record.name), changes)
            for record in records
            if re.fullmatch(pattern, record.name)
        }
        assert runs or not changes, f"No published run matches {pattern}."
        kept = [record for record in records if re.fullmatch(only, record.name)]
        kept = [runs[record.name].record if record.name in runs else record for record in kept]
        return Study(kept, lambda record: runs.get(record.name) or load(record.name))

    return make


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    return Site(tmp_path_factory.mktemp("conclusions"))


@pytest.fixture(scope="session")
def text_of(site):
    """text_of(study, template, **context) is what a reader sees."""

    def text(study, template, **context):
        page = str(render_tab(site, study, template, **context))
        return " ".join(html.unescape(re.sub(r"<[^>]*>", "", page)).split())

    return text


def _altered(run, changes):
    metrics, per_unit, gabors = (
        dict(run.record.metrics),
        dict(run.per_unit),
        run.gabors.parameters(),
    )
    for name, change in changes.items():
        value = change(run) if callable(change) else change
        kind, _, array = name.partition("_")
        arrays = {"unit": per_unit, "gabor": gabors}.get(kind) if name not in metrics else None
        if arrays is None:
            assert name in metrics
            metrics[name] = value
        else:
            arrays[array] = 0 * arrays[array] + value
    record = replace(run.record, metrics=metrics)
    return replace(run, record=record, per_unit=per_unit, gabors=replace(run.gabors, **gabors))
