"""Reads the arrays in .npy, .npz and .mat files."""

import math
import zipfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from gaborlab.common.arrays import Array
from gaborlab.common.memory import require_memory
from gaborlab.common.refusal import Refusal
from gaborlab.data.reading import reading

ARRAY_SUFFIXES = (".npy", ".npz", ".mat")


def read_variables(path: Path, suffix: str | None = None) -> dict[str, Array]:
    """Each array by its name. A .npy file is mapped, not loaded, and its one name is empty."""
    suffix = suffix or path.suffix.lower()
    if suffix == ".mat":
        with reading(path, "a MATLAB file"):
            return _read_matlab(path)
    with reading(path, "a NumPy file"):
        try:
            content = np.load(path, mmap_mode="r")
            if isinstance(content, np.ndarray):
                return {"": content}
            with content, zipfile.ZipFile(path) as archive:
                _require_room(path, sum(entry.file_size for entry in archive.infolist()))
                return {name: np.asarray(content[name]) for name in content}
        except ValueError as error:
            if "object" in str(error).lower().partition("pickled")[0]:
                raise Refusal(
                    f"{path} holds Python objects, which are not safe to load. "
                    "Save plain arrays, as numpy.savez(file, *arrays) does."
                ) from None
            raise


def _read_matlab(path: Path) -> dict[str, Array]:
    from scipy.io import loadmat, matlab, whosmat

    if matlab.matfile_version(path)[0] == 2:
        raise Refusal(f"{path} is in MATLAB's HDF5 format. Save it again with the option -v7.")
    _require_room(path, 8 * sum(math.prod(shape) for _, shape, _ in whosmat(path)))
    variables = (item for item in loadmat(path).items() if not item[0].startswith("__"))
    return dict(leaf for name, value in variables for leaf in _leaves(name, value))


def _leaves(name: str, value: Array) -> Iterator[tuple[str, Array]]:
    """The arrays inside cells and structs, under the names that MATLAB would use."""
    array = value.toarray() if hasattr(value, "toarray") else np.asarray(value)
    if array.dtype.names:
        for number, struct in enumerate(array.ravel(order="F"), 1):
            prefix = f"{name}({number})" if array.size > 1 else name
            for field in array.dtype.names:
                yield from _leaves(f"{prefix}.{field}", struct[field])
    elif array.dtype != object:
        yield name, array
    elif array.ndim:
        for number, cell in enumerate(array.ravel(order="F"), 1):
            yield from _leaves(f"{name}{{{number}}}", cell)


def _require_room(path: Path, size: int) -> None:
    require_memory(size, f"Reading {path}", "Save a part of it.")
