"""The two files that the browser loads for a run: its numbers, and its tiles."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from gaborlab.analysis.projections import HISTOGRAM_EDGES
from gaborlab.common.arrays import Array
from gaborlab.store import Record, Run, pack_tiles
from gaborlab.training.reproduction import command_for
from site_builder.formats import count, duration, setting
from site_builder.paths import RESULTS_DATA
from site_builder.results.links import live_link_of
from site_builder.results.method_groups import MethodGroup, has_tiles, was_trained
from site_builder.site import Site, json_bytes
from wgsl import compile_objective

FOLDER = RESULTS_DATA

_CONTRAST_POINTS = 801
_ORDERS = {"settle": "of settling", "discovery": "found", "training": "given"}


def write_run(site: Site, group: MethodGroup, record: Record) -> str:
    """Returns the name of the file of numbers, which names the file of tiles."""
    load = cache(lambda: group.load(record))
    tiles = write_tiles(site, group, record, load) if has_tiles(record) else None
    inputs = (record, group.tensors_of(record), group.images_of(record))
    return site.write_cached(FOLDER, ".json", lambda: _details(group, load(), tiles), *inputs)


def write_tiles(site: Site, group: MethodGroup, record: Record, load: Callable[[], Run]) -> str:
    return site.write_cached(FOLDER, ".npz", lambda: pack_tiles(load()), group.tensors_of(record))


def _details(group: MethodGroup, run: Run, tiles: str | None) -> bytes:
    record, glossary = run.record, group.glossary
    link = live_link_of(record)
    fits = run.gabors.columns() if record.patch_shape else {}
    details = {
        "name": record.name,
        "tiles": tiles,
        "shape": run.patch_shape or (),
        "hasHistory": run.has_history and len(record.steps) > 1,
        "steps": record.steps,
        "timeLabel": group.method.time_label,
        "order": _ORDERS[record.order],
        "line": _line(group, record),
        "measures": {
            name: (glossary.metric_label(name), glossary.metric_text(name, record))
            for name in record.metrics
        },
        # A link may ask for any measure, but only those that the glossary names are listed.
        "listed": [name for name in glossary.entries["metrics"] if name in record.metrics],
        "knobs": {name: setting(value) for name, value in record.knobs.items()},
        "warning": _warning(run),
        "command": command_for(record.without_path()),
        "live": link and f"../{link}",
        "curves": record.curves,
        "gabors": {name: numbers(values) for name, values in fits.items()},
        "units": {name: numbers(values) for name, values in run.per_unit.items()},
        "projections": _projections(run),
    }
    return json_bytes(details)


def numbers(values: Array) -> list[Any]:
    """For JSON: four digits, and None for what is not finite."""
    if values.dtype.kind != "f":
        return list(values.tolist())
    finite = np.isfinite(values)
    wide = np.where(finite, values, 0).astype(float)
    scale = 10 ** np.maximum(3 - np.floor(np.log10(np.abs(wide) + 1e-300)), 0)
    return list(np.where(finite, np.round(wide * scale) / scale, np.array(None)).tolist())


def _line(group: MethodGroup, record: Record) -> str:
    units, dims = record.metrics["units"], record.metrics["dims"]
    size = f"{count(units)} units in {count(dims)} dimensions"
    if not was_trained(record):
        return f"{size}, from {group.images_of(record)}."
    steps = f"{count(record.steps[-1])} {group.method.time_label.removesuffix(', cumulative')}"
    company = ", in step with other runs," if record.shared_with else ""
    cost = f"{steps} in {duration(record.seconds)}{company} on {record.hardware}"
    return f"{size}, on {group.images_of(record)}; {cost}."


def _warning(run: Run) -> str:
    record, sentences = run.record, []
    if record.diverged_at is not None:
        sentences.append(
            f"This run diverged at step {count(record.diverged_at)}. "
            "What is shown is its last finite checkpoint."
        )
    elif record.converged is False and "converged" not in run.per_unit:
        sentences.append("This run had not converged by its last step.")
    elif record.converged is False:
        converged = run.per_unit["converged"]
        sentences.append(
            f"By the end, {count((~converged).sum())} of {count(len(converged))} units had used up "
            "their steps without meeting the tolerance."
        )
    if record.patch_shape is None:
        sentences.append("This run's samples are not square patches, so it has no tiles or fits.")
    elif not has_tiles(record):
        sentences.append("Only this run's measures were kept, so it has charts but no tiles.")
    return " ".join(sentences)


def _projections(run: Run) -> dict[str, Any] | None:
    """The histograms, with G on a grid wide enough for the unit of greatest variance."""
    if run.histograms is None:
        return None
    limit = float(HISTOGRAM_EDGES[-1])
    reach = limit * float(np.sqrt(np.nan_to_num(run.per_unit["variance"], posinf=0).max()))
    contrast = compile_objective(run.record.knobs["contrast"]).evaluator(np, 0)
    return {
        "counts": run.histograms.tolist(),
        "patches": run.record.knobs["patches"],
        "limit": limit,
        "whitened": run.record.knobs["whiten"],
        "reach": reach,
        "contrast": numbers(contrast(np.linspace(-reach, reach, _CONTRAST_POINTS))[0]),
        "gaussianContrast": run.record.metrics["gaussian_contrast"],
        "gaussianTailMass": run.record.metrics["gaussian_tail_mass"],
    }
