"""How many of a colour run's units are chromatic, as it keeps more components."""

from collections import Counter, defaultdict
from itertools import pairwise

import numpy as np

from gaborlab.analysis.colour import CHROMATIC, separate
from gaborlab.store import Record, Run
from site_builder.findings.figures import across, line
from site_builder.findings.finding import NEARLY_ALL, Finding
from site_builder.findings.study import Study, score, setup
from site_builder.findings.wording import title
from site_builder.results.method_groups import has_tiles

CLOSE = 0.03
"""Shares of chromatic units that are closer than this count as equal."""
PURE = 0.25
"""A unit is clearly grey or chromatic if under this share of its energy is of the other kind."""


def chromatic_growth(study: Study) -> Finding | None:
    """None unless a method was run on several numbers of components. All runs are in colour."""
    methods = dict.fromkeys(record.method for record in study.records)
    series = [found for method in methods if len(found := _by_dims(study, method)) > 1]
    if not series:
        return None
    runs = {record.name: study.load(record) for records in series for record in records}
    of_axes = {name: _chromatic_axes(run) for name, run in runs.items()}
    gaps = [abs(_share(run.record) - of_axes[name]) for name, run in runs.items()]
    chroma = np.concatenate([run.gabors.parameters()["chroma"] for run in runs.values()])
    pure = float(np.mean(np.minimum(chroma, 1 - chroma) < PURE))
    names = Counter(name for run in runs.values() for name in run.gabors.colour_name.tolist())
    longest = max(series, key=len)
    axes = [of_axes[record.name] for record in longest]
    curves = [across(title(records[0]), records, "dims", "chromatic_share") for records in series]
    curves.append(
        line("principal components", curves[series.index(longest)]["x"], axes, dashed=True)
    )
    grows = [_grows(records) for records in series]
    return Finding(
        {"grows": all(grows), "splits": pure >= NEARLY_ALL, "follows": max(gaps) < CLOSE},
        crux="grows",
        series=list(zip(series, grows, strict=True)),
        of_axes=of_axes,
        gap=max(gaps),
        pure=pure,
        colours=[pair for pair in names.most_common() if pair[0] != "grey"],
        curves=curves,
        limits={"close": CLOSE, "pure": PURE},
    )


def _by_dims(study: Study, method: str) -> list[Record]:
    """The longest series of runs that differ only in their size."""
    families: dict[object, dict[int, Record]] = defaultdict(dict)
    for record in study.all(method):
        if "dims" in record.knobs and has_tiles(record):
            families[setup(record, "dims", "units")].setdefault(record.knobs["dims"], record)
    longest = max(families.values(), key=len, default={})
    return [longest[dims] for dims in sorted(longest)]


def _share(record: Record) -> float:
    return score(record, "chromatic_share")


def _grows(records: list[Record]) -> bool:
    """It ends clearly higher than it began, and never clearly falls on the way."""
    shares = list(map(_share, records))
    return shares[-1] - shares[0] > CLOSE and all(a - b < CLOSE for a, b in pairwise(shares))


def _chromatic_axes(run: Run) -> float:
    """The share of the run's principal components that are chromatic themselves."""
    assert run.space
    assert run.patch_shape
    return float(np.mean(separate(run.space.axes.reshape(-1, *run.patch_shape)).chroma > CHROMATIC))
