"""A run's arrays, to and from the bytes of an .npz file."""

import io
import zlib
from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from gaborlab.analysis.gabor_fits import GaborFits
from gaborlab.common.arrays import Array
from gaborlab.common.refusal import Refusal
from gaborlab.data.whitening import Space
from gaborlab.store.forms import axis_levels, reduce
from gaborlab.store.keyframes import Keyframes
from gaborlab.store.record import Record
from gaborlab.store.run import Run, Track, no_fits

_TRACKS = ("units", "filters", "outputs")
_NARROW_TYPES = {"f": ("<f2", "<f4"), "i": ("i1", "<i2", "<i4"), "u": ("i1", "<i2", "<i4")}
_WIDE_TYPES = {"f": np.float32, "i": np.int64, "b": np.bool_}


def write_tensors(run: Run) -> bytes:
    fits = {"size": np.array(run.gabors.size), "gabors": _table(run.gabors.parameters())}
    arrays = {**(fits if run.patch_shape else {}), "per_unit": _table(run.per_unit)}
    if run.spectrum is not None:
        arrays["spectrum"] = run.spectrum
    if run.histograms is not None:
        arrays["histograms"] = _narrowest(run.histograms)
    if run.space is not None:
        arrays |= {"mean": run.space.mean, **_tile_arrays(run, run.space)}
    # Unrounded floats barely shrink, and deflating them would take longer than the analysis.
    return npz_bytes(arrays, compress=run.record.keep != "full")


def pack_tiles(run: Run) -> bytes:
    """All of a run's tiles for the browser, which reads them with web/shared/keyframes.js."""
    if run.space and np.ndim(run.space.spreads):
        run = _in_pixels(run, run.space)
    if run.record.keep == "full":
        run = reduce(run, "compact")
    if run.space is None:
        raise Refusal(f"{run.name} was kept as metrics, so it has no tiles.")
    return npz_bytes({"checkpoints": np.int32(len(run.steps)), **_tile_arrays(run, run.space)})


def read_tensors(record: Record, data: bytes) -> Run:
    with np.load(io.BytesIO(data), allow_pickle=False) as file:
        arrays = dict(file)
    space = None
    if "axes" in arrays:
        axes = arrays["axes"] / arrays.get("axis_levels", 1)
        space = Space(arrays["mean"], axes, arrays["scales"], arrays.get("spreads", 1.0))
    units, filters, outputs = (_read_track(arrays, name) for name in _TRACKS)
    fits = no_fits(len(arrays["per_unit"]))
    if "gabors" in arrays:
        fits = GaborFits(int(arrays["size"]), **_columns(arrays["gabors"]))
    return Run(
        record,
        fits,
        _columns(arrays["per_unit"]),
        spectrum=arrays.get("spectrum"),
        histograms=widened(arrays["histograms"]) if "histograms" in arrays else None,
        space=space,
        unit_track=units,
        filter_track=filters,
        output_track=outputs,
    )


def npz_bytes(arrays: Mapping[str, Array], compress: bool = True) -> bytes:
    file = io.BytesIO()
    (np.savez_compressed if compress else np.savez)(file, allow_pickle=False, **arrays)
    return file.getvalue()


def widened(values: Array) -> Array:
    """In the one type that a run has in memory for numbers of this kind."""
    return values.astype(_WIDE_TYPES[values.dtype.kind.replace("u", "i")])


def _in_pixels(run: Run, space: Space) -> Run:
    """The same tiles in a space with no spreads, which the browser does not know of."""

    def mapped(track: Track | None, to_pixels: Callable[[Array], Array]) -> Array:
        return None if track is None else np.stack([to_pixels(track[t]) for t in range(len(track))])

    filters = run.unit_track if run.filter_track is None else run.filter_track
    return replace(
        run,
        record=replace(run.record, keep="full"),
        space=Space.of_pixels(len(space.mean)),
        unit_track=mapped(run.unit_track, space.basis_functions),
        filter_track=mapped(filters, space.filters),
        output_track=mapped(run.output_track, space.basis_functions),
    )


def _tile_arrays(run: Run, space: Space) -> dict[str, Array]:
    arrays: dict[str, Array] = {"axes": space.axes, "scales": space.scales}
    if np.ndim(space.spreads):
        arrays["spreads"] = space.spreads
    if run.record.keep != "full":
        levels = axis_levels(space.axes.shape[1])
        arrays["axes"] = _narrowest(np.rint(space.axes * levels).astype(int, order="C"))
        arrays["axis_levels"] = np.int32(levels)
    tracks = (run.unit_track, run.filter_track, run.output_track)
    for name, track in zip(_TRACKS, tracks, strict=True):
        if isinstance(track, Keyframes):
            arrays |= {
                f"{name}_keys": _narrowest(np.r_[track.checkpoints, track.counts, track.times]),
                f"{name}_factors": np.stack([track.carry, track.step, track.lengths]),
                f"{name}_codes": _huffman_coded(_narrowest(track.codes)),
            }
        elif track is not None:
            arrays[name] = track
    return arrays


def _read_track(arrays: dict[str, Array], name: str) -> Track | None:
    if f"{name}_codes" not in arrays:
        return arrays.get(name)
    keys, (carry, step, lengths) = widened(arrays[f"{name}_keys"]), arrays[f"{name}_factors"]
    counts, times = keys[1 : -len(step)], keys[-len(step) :]
    codes = np.load(io.BytesIO(zlib.decompress(arrays[f"{name}_codes"])), allow_pickle=False)
    return Keyframes(int(keys[0]), counts, times, carry, step, lengths, codes)


def _huffman_coded(codes: Array) -> Array:
    """A zlib stream of an .npy file. A zip's search for repeats makes codes a sixth larger."""
    file = io.BytesIO()
    np.save(file, codes)
    compressor = zlib.compressobj(strategy=zlib.Z_HUFFMAN_ONLY)
    return np.frombuffer(compressor.compress(file.getvalue()) + compressor.flush(), np.uint8)


def _table(columns: Mapping[str, Array]) -> Array:
    """One structured array, because a zip entry for each column would outweigh its numbers."""
    narrow = [_narrowest(values) for values in columns.values()]
    return np.rec.fromarrays(
        narrow, dtype=[(n, v.dtype) for n, v in zip(columns, narrow, strict=True)]
    )


def _columns(table: Array) -> dict[str, Array]:
    return {name: widened(table[name]) for name in table.dtype.names}


def _narrowest(values: Array) -> Array:
    """The same values in the smallest type that holds them exactly."""
    for dtype in _NARROW_TYPES.get(values.dtype.kind, ()):
        with np.errstate(over="ignore"):
            narrow = values.astype(dtype)
        if np.array_equal(narrow, values, equal_nan=True):
            return narrow
    return values
