"""Charts and small sheets of tiles, as the templates ask for them."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from gaborlab.common.arrays import Array, Floats
from gaborlab.store import Record, Run
from site_builder.findings.study import score
from site_builder.results.pictures import evenly_spaced
from site_builder.results.run_files import numbers

_SHEET_TILES = 16


def activation_order(run: Run) -> Array:
    """The neurons that activated, from first to last."""
    times = run.per_unit["activated_at"]
    return np.argsort(times, kind="stable")[(times < 0).sum() :]


def maxima(run: Run) -> Array:
    """The neuron of highest utility in each cluster, from the largest cluster down."""
    best_first = np.argsort(-run.per_unit["utility"], kind="stable")
    _, places = np.unique(run.per_unit["cluster"][best_first], return_index=True)
    return best_first[places]


def sample_tiles(run: Run, which: str) -> Floats | None:
    """`which` is "spread", "first", "last", "maxima" or "favourite". None if there are no tiles."""
    basis = run.basis
    if basis is None:
        return None
    if which in ("maxima", "favourite"):
        basis = basis.take(maxima(run)[: _SHEET_TILES if which == "maxima" else 1], axis=0)
    if which == "spread":
        return evenly_spaced(basis, _SHEET_TILES)
    return basis[-_SHEET_TILES:] if which == "last" else basis[:_SHEET_TILES]


def line(label: str, x: Iterable[Any], y: Iterable[Any], **style: object) -> dict[str, Any]:
    """A series for `lineChart` in web/shared/charts.js."""
    x, y = (numbers(np.array(list(values))) for values in (x, y))
    return {"label": label, "x": x, "y": y, **style}


def across(label: str, records: Sequence[Record], knob: str, metric: str) -> dict[str, Any]:
    """One metric against one knob."""
    x = [record.knobs[knob] for record in records]
    return line(label, x, [score(record, metric) for record in records], dots=True)


def in_order(label: str, r2: Floats) -> dict[str, Any]:
    """A dot for each unit's fit."""
    return line(label, range(1, len(r2) + 1), r2.astype(float).round(2), dots=True, line=False)
