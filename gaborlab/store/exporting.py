"""Writes a run as plain arrays, or as a picture of its tiles."""

import io
import json
import math
import zipfile
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from gaborlab.analysis.projections import HISTOGRAM_EDGES
from gaborlab.common.arrays import Array, Floats
from gaborlab.common.refusal import Refusal
from gaborlab.store.atomic import write_files
from gaborlab.store.run import Run
from gaborlab.store.tensors import npz_bytes

_SIGNATURE = b"Exported by gaborlab"
_SIGNATURE_REACH = 256
_TILE_PIXELS = 64
_GAP = 4
_PAPER = 255


def export(run: Run, path: str | Path) -> None:
    """Write FILE.npz or FILE.png. An earlier export is replaced; any other file is refused."""
    path = Path(path)
    if path.suffix.lower() == ".png":
        _write(_png(run), path)
    elif path.suffix.lower() == ".npz":
        history = [run.basis_at(time) for time in range(len(run.steps)) if run.has_history]
        export_arrays(plain_arrays(run) | ({"history": np.array(history)} if history else {}), path)
    else:
        raise Refusal(f"{path} must end in .npz, for arrays, or in .png, for a picture.")


def export_arrays(arrays: Mapping[str, Array], path: str | Path) -> None:
    """Write an .npz file. An earlier export is replaced; any other file is refused."""
    file = io.BytesIO(npz_bytes(arrays, compress=False))
    with zipfile.ZipFile(file, "a") as archive:
        archive.comment = _SIGNATURE
    _write(file.getvalue(), Path(path))


def plain_arrays(run: Run) -> dict[str, Array]:
    """The final state of a run, its measures and its curves, with units in display order."""
    arrays = {
        **run.per_unit,
        **run.gabors.columns(),
        **{f"curve_{name}": values for name, values in run.curves.items()},
        "basis": run.basis,
        "filters": run.filters,
        "outputs": run.outputs,
        "steps": run.steps,
        "spectrum": run.spectrum,
        "histograms": run.histograms,
        "histogram_edges": None if run.histograms is None else HISTOGRAM_EDGES,
        "record": np.array(json.dumps(vars(run.record))),
    }
    return {name: values for name, values in arrays.items() if values is not None}


def sheet(tiles: Floats, columns: int | None = None) -> Array:
    """Grey bytes of the tiles in rows, each scaled to its own peak, with mid-grey for zero."""
    count, size, _ = tiles.shape
    peaks = np.abs(tiles).max(axis=(1, 2), keepdims=True)
    greys = np.rint(127.5 + 127.5 * (tiles / np.where(peaks > 0, peaks, 1))).astype(np.uint8)
    zoom = max(1, _TILE_PIXELS // size)
    columns = columns or math.ceil(math.sqrt(count))
    rows = math.ceil(count / columns)
    padding = ((0, rows * columns - count), (_GAP, 0), (_GAP, 0))
    cells = np.pad(greys.repeat(zoom, 1).repeat(zoom, 2), padding, constant_values=_PAPER)
    side = cells.shape[-1]
    grid = cells.reshape(rows, columns, side, side).swapaxes(1, 2).reshape(rows * side, -1)
    return np.pad(grid, (0, _GAP), constant_values=_PAPER)


def _png(run: Run) -> bytes:
    from PIL import Image, PngImagePlugin

    if run.basis is None:
        raise Refusal(f"{run.name} was kept as metrics, so it has no tiles to draw.")
    text = PngImagePlugin.PngInfo()
    text.add_text("Comment", _SIGNATURE.decode())
    file = io.BytesIO()
    Image.fromarray(sheet(run.basis)).save(file, "PNG", pnginfo=text)
    return file.getvalue()


def _write(data: bytes, path: Path) -> None:
    _check_replaceable(path)
    # Through a link, as other programs write; a rename would replace the link itself.
    target = path.resolve() if path.is_symlink() else path
    write_files(target.parent, {target.name: data})


def _check_replaceable(path: Path) -> None:
    try:
        with path.open("rb") as file:
            head = file.read(_SIGNATURE_REACH)
            file.seek(max(0, file.seek(0, io.SEEK_END) - _SIGNATURE_REACH))
            tail = file.read()
    except FileNotFoundError:
        return
    except OSError as error:
        raise Refusal(f"Could not write {path}: {error.strerror}.") from error
    if head and _SIGNATURE not in head + tail:
        raise Refusal(f"{path} exists, and gaborlab did not write it. Choose another name.")
