"""From what training leaves behind to a run that can be stored and shown."""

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
    run = _in_order(record, training, space, index)
    steps = np.asarray(training.steps, np.int64)
    final = directions[-1, index]
    begun = final.any(axis=1)
    filters = final if training.filters is None else unit_rows(training.filters[-1, index])

    measured = {} if samples is None else projection_measures(filters, samples, contrast)
    histograms = measured.pop("histograms", None)
    measured["settled_at"] = np.append(steps, -1)[settled[index]]
    shape = record.patch_shape
    if shape and run.output_track is not None:
        measured["output_r2"] = _r2(space.basis_functions(unit_rows(run.output_track[0])), shape)
    averaged = {**measured, **run.per_unit}
    clusters = cluster_labels(directions[-1])[index]
    per_unit = {"index": index, "cluster": clusters, **_components(final, space), **measured}

    curves: dict[str, Array] = {
        "distinct": [count_distinct(checkpoint) for checkpoint in directions],
        "settled": (settled <= np.arange(len(steps))[:, None]).sum(axis=1),
    }
    fitted = {}
    if shape:
        curves["median_r2"] = _median_r2_over_time(directions, space, shape, median(run.r2[begun]))
        fitted = gabor_summary(run.gabors, begun) | kind_summary(run.gabors, clusters)
        fitted["filter_r2"] = median(_r2(space.filters(filters[begun]), shape))
    curves |= training.curves
    metrics = {
        "units": len(index),
        "dims": len(space.scales),
        **fitted,
        "distinct": curves["distinct"][-1],
        "largest_cluster": (clusters == 0).sum(),
        **({} if samples is None else {"random_kurtosis": random_kurtosis(samples)}),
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


def _median_r2_over_time(
    directions: Array, space: Space, shape: tuple[int, ...], final: float
) -> Floats:
    medians = np.full(len(directions), np.nan)
    times = np.linspace(0, len(directions) - 1, _FITTED_CHECKPOINTS).round().astype(int)
    if len(early := np.unique(times)[:-1]):
        # In one call, so that the fit's threads have enough to share.
        r2 = _r2(np.concatenate([space.basis_functions(directions[t]) for t in early]), shape)
        medians[early] = [median(each) for each in r2.reshape(len(early), -1)]
    medians[-1] = final
    return medians


def _r2(rows: Floats, shape: tuple[int, ...]) -> Floats:
    """NaN for a zero row, such as the output vector of a neuron that never activated."""
    return np.where(rows.any(axis=1), fit_gabors(rows.reshape(-1, *shape)).r2, np.nan)


def _shortened(values: Array) -> Array:
    return to_three_digits(values) if values.dtype.kind == "f" else widened(values)
