"""Writes a run as plain arrays, as a picture of its tiles, or as their time-lapse."""

import io
import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from gaborlab.analysis.projections import HISTOGRAM_EDGES
from gaborlab.common.arrays import Array
from gaborlab.common.refusal import Refusal
from gaborlab.store.pictures import time_lapse
from gaborlab.store.run import Run
from gaborlab.store.sealing import write_sealed
from gaborlab.store.tensors import npz_bytes


def export(run: Run, path: str | Path) -> None:
    """Write FILE.npz, FILE.png or FILE.gif. Only an untouched export of a run is replaced."""
    path = Path(path)
    if not (make := {".npz": _npz, ".png": _png, ".gif": _gif}.get(path.suffix.lower())):
        raise Refusal(f"{path} must end in .npz for arrays, .png for a picture or .gif for a film.")
    write_sealed(make(run), path, "a run")


def export_arrays(arrays: Mapping[str, Array], path: str | Path, kind: str) -> None:
    """Write an .npz file. Only an untouched export of the same kind is replaced."""
    write_sealed(npz_bytes(arrays, compress=False), Path(path), kind)


def plain_arrays(run: Run) -> dict[str, Array]:
    """The final state of a run, its measures and its curves, with units in display order."""
    arrays = {
        **run.per_unit,
        **(run.gabors.columns() if run.patch_shape else {}),
        **{f"curve_{name}": values for name, values in run.curves.items()},
        "basis": run.basis,
        "filters": run.filters,
        "mean": run.mean,
        "outputs": run.outputs,
        "steps": run.steps,
        "spectrum": run.spectrum,
        "histograms": run.histograms,
        "histogram_edges": None if run.histograms is None else HISTOGRAM_EDGES,
        "record": np.array(json.dumps(vars(run.record.without_path()))),
    }
    return {name: values for name, values in arrays.items() if values is not None}


def _npz(run: Run) -> bytes:
    history = {} if run.history is None else {"history": run.history}
    return npz_bytes(plain_arrays(run) | history, compress=False)


def _png(run: Run) -> bytes:
    file = io.BytesIO()
    run.sheet().save(file, "PNG")
    return file.getvalue()


def _gif(run: Run) -> bytes:
    if run.history is None:
        raise Refusal(f"{run.name} was kept as {run.record.keep}, so it has no time-lapse.")
    return time_lapse(run.history, run.patch_shape)
