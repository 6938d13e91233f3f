"""From what training leaves behind to a run that can be stored and shown."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from gaborlab.analysis.directions import cluster_labels, count_distinct, settle
from gaborlab.analysis.gabor import fit_gabors
from gaborlab.analysis.gabor_fits import GaborFits
from gaborlab.analysis.projections import (
    GAUSSIAN_TAIL_MASS,
    gaussian_expectation,
    projection_measures,
    random_kurtosis,
)
from gaborlab.analysis.summary import averages, gabor_summary, json_number, kind_summary, median
from gaborlab.common.arrays import Array, Floats
from gaborlab.common.threads import single_threaded_products
from gaborlab.common.vectors import row_lengths, to_three_digits, unit_rows
from gaborlab.data.whitening import Space
from gaborlab.store.record import Order, Record
from gaborlab.store.run import Run, no_fits
from gaborlab.store.tensors import widened
from gaborlab.training.result import Training
from wgsl import Objective

_FITTED_CHECKPOINTS = 10


def analyse(
    record: Record,
    training: Training,
    space: Space,
    samples: Floats | None,
    order: Order = "settle",
    contrast: Objective | None = None,
    spectrum: Floats | None = None,
) -> Run:
    """Measure a run, and put its units in display order. `samples` are rows in `space`."""
    directions = unit_rows(training.units)
    settled, by_settling = settle(directions)
    index = by_settling if order == "settle" else np.arange(len(settled))
    steps = np.asarray(training.steps, np.int64)
    final = directions[-1, index]
    begun = final.any(axis=1)
    filters = final if training.filters is None else unit_rows(training.filters[-1, index])

    shape = record.patch_shape
    times = np.unique(np.linspace(0, len(steps) - 1, _FITTED_CHECKPOINTS).round().astype(int))

    # The projections are long calls and the fits short ones, so they hardly wait for each other.
    with single_threaded_products(), ThreadPoolExecutor(1) as aside:
        projected = aside.submit(_projected, filters, samples, contrast)
        run = _in_order(record, training, space, index)
        if shape:
            outputs = [] if run.output_track is None else [unit_rows(run.output_track[0])]
            others = map(space.basis_functions, [*directions[times[:-1]], *outputs])
            filter_r2, *r2 = _r2([space.filters(filters), *others], shape)
        measured, baseline = projected.result()
    histograms = measured.pop("histograms", None)
    measured["settled_at"] = np.append(steps, -1)[settled[index]]
    if shape and outputs:
        measured["output_r2"] = r2.pop()
    averaged = {**measured, **run.per_unit}
    clusters = cluster_labels(directions[-1])[index]
    per_unit = {"index": index, "cluster": clusters, **_components(final, space), **measured}

    curves: dict[str, Array] = {
        "distinct": [count_distinct(checkpoint) for checkpoint in directions],
        "settled": (settled <= np.arange(len(steps))[:, None]).sum(axis=1),
    }
    fitted = {}
    if shape:
        curves["median_r2"] = np.full(len(steps), np.nan)
        curves["median_r2"][times] = [*map(median, r2), median(run.r2[begun])]
        fitted = gabor_summary(run.gabors, begun) | kind_summary(run.gabors, clusters)
        fitted["filter_r2"] = median(filter_r2[begun])
    curves |= training.curves
    metrics = {
        "units": len(index),
        "dims": len(space.scales),
        **fitted,
        "distinct": curves["distinct"][-1],
        "largest_cluster": (clusters == 0).sum(),
        **baseline,
        **averages(averaged, begun),
        **{f"final_{name}": values[-1] for name, values in training.curves.items()},
    }
    if "output_r2" in measured:
        metrics["output_r2"] = metrics.pop("median_output_r2")
    if contrast is not None:
        metrics["gaussian_contrast"] = gaussian_expectation(contrast)
        metrics["gaussian_tail_mass"] = GAUSSIAN_TAIL_MASS
    if spectrum is not None:
        metrics["variance_kept"] = spectrum[: len(space.scales)].sum() / spectrum.sum()

    record = replace(
        record,
        keep="full",
        order=order,
        converged=None if training.converged is None else bool(training.converged),
        diverged_at=None if training.diverged_at is None else int(training.diverged_at),
        metrics={name: json_number(float(value)) for name, value in metrics.items()},
        steps=tuple(steps.tolist()),
        curves={name: [json_number(float(v)) for v in curve] for name, curve in curves.items()},
    )
    return replace(
        run,
        record=record,
        per_unit={name: _shortened(values) for name, values in per_unit.items()} | run.per_unit,
        spectrum=None if spectrum is None else spectrum.astype(np.float32),
        histograms=histograms,
    )


def _in_order(record: Record, training: Training, space: Space, index: Array) -> Run:
    """What training gave, and the Gabor fit to it, as a run with no other measures yet."""
    units = training.units[:, index].astype(np.float32, copy=False)
    fits = no_fits(len(index))
    if record.patch_shape:
        tiles = space.basis_functions(unit_rows(units[-1])).reshape(-1, *record.patch_shape)
        fits = fit_gabors(tiles)
        columns = fits.parameters() | {"amplitude": fits.amplitude * row_lengths(units[-1])}
        fits = GaborFits(fits.size, **{name: _shortened(v) for name, v in columns.items()})
    filters, outputs = training.filters, training.outputs
    if outputs is not None and not np.isfinite(outputs).all():
        outputs = None
    return Run(
        record,
        fits,
        {name: widened(np.asarray(values)[index]) for name, values in training.per_unit.items()},
        space=space,
        unit_track=units,
        filter_track=None if filters is None else filters[:, index].astype(np.float32, copy=False),
        output_track=None if outputs is None else outputs[None, index].astype(np.float32),
    )


def _components(directions: Array, space: Space) -> dict[str, Array]:
    """How the basis functions lie among the principal axes, where the space has them."""
    if space.axes.shape[0] == space.axes.shape[1] and (space.axes.diagonal() == 1).all():
        return {}
    cosines = np.abs(unit_rows(directions * space.scales))
    return {"first_component": cosines[:, 0], "component": cosines.argmax(axis=1)}


def _projected(
    filters: Floats, samples: Floats | None, contrast: Objective | None
) -> tuple[dict[str, Array], dict[str, float]]:
    """Each unit's measures, and the metric that they compare with."""
    if samples is None:
        return {}, {}
    measures = projection_measures(filters, samples, contrast)
    return measures, {"random_kurtosis": random_kurtosis(samples)}


def _r2(banks: list[Floats], shape: tuple[int, ...]) -> list[Floats]:
    """In one fit, so that its threads have enough to share.

    NaN for a zero row, such as the output vector of a neuron that never activated.
    """
    rows = np.concatenate(banks)
    r2 = np.where(rows.any(axis=1), fit_gabors(rows.reshape(-1, *shape)).r2, np.nan)
    return np.split(r2, len(banks))


def _shortened(values: Array) -> Array:
    return to_three_digits(values) if values.dtype.kind == "f" else widened(values)
