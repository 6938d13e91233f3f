"""How a run does on images that it was not trained on."""

from dataclasses import replace

import numpy as np

from gaborlab.analysis.projections import projection_measures, random_kurtosis
from gaborlab.analysis.summary import json_number, median
from gaborlab.common.arrays import Floats
from gaborlab.common.vectors import to_three_digits, unit_rows
from gaborlab.store.run import Run
from wgsl import compile_objective


def with_held_out(run: Run, objective: str, samples: Floats) -> Run:
    """The freshly analysed run, with its measures on `samples`, which are rows in its space."""
    track = run.unit_track if run.filter_track is None else run.filter_track
    assert track is not None
    kurtosis = projection_measures(unit_rows(track[-1]), samples)["kurtosis"]
    measures = {"median_held_out_kurtosis": median(kurtosis)}
    measures["held_out_random_kurtosis"] = random_kurtosis(samples)
    if run.output_track is not None:
        (features,) = compile_objective(objective).evaluator(np, 0)(samples @ track[-1].T)
        residual = samples - features @ run.output_track[-1]
        measures["held_out_residual"] = float(np.square(residual).sum() / np.square(samples).sum())
    metrics = run.record.metrics | {name: json_number(value) for name, value in measures.items()}
    return replace(
        run,
        record=replace(run.record, metrics=metrics),
        per_unit=run.per_unit | {"held_out_kurtosis": to_three_digits(kurtosis)},
    )
