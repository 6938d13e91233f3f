"""A user's own samples, from a file or from anything like an array, as one checked array."""

import sys
from pathlib import Path

import numpy as np

from gaborlab.common.arrays import Array, Floats
from gaborlab.common.refusal import Refusal
from gaborlab.data.array_files import ARRAY_SUFFIXES, read_variables
from gaborlab.data.flattened import are_patches
from gaborlab.data.tables import read_table


def read_samples(path: str | Path) -> Floats:
    """The samples × features in a .npy, .npz, .mat or delimited text file."""
    array = read_array(path)
    samples = as_samples(array[:, None] if array.ndim == 1 else array, str(path))
    # MATLAB scripts keep one patch in each column.
    if len(samples) < samples.shape[1] and are_patches(samples.T) and not are_patches(samples):
        print(f"{path}: each column is a patch, so the columns are the samples.", file=sys.stderr)
        return np.ascontiguousarray(samples.T)
    return samples


def read_array(path: str | Path, names: tuple[str, ...] = ("samples",)) -> Array:
    """The one array in a file, or else the one with the first of these names. It has any shape.

    Single numbers and text beside it are passed over.
    """
    path = Path(path).expanduser()
    if path.suffix.lower() not in ARRAY_SUFFIXES:
        return read_table(path)
    variables = read_variables(path)
    arrays = {k: v for k, v in variables.items() if v.size > 1 and v.dtype.kind not in "SU"}
    named = ({k: v for k, v in arrays.items() if k.lower() == name} for name in names)
    arrays = next(filter(None, named), arrays or variables)
    if len(arrays) != 1:
        raise Refusal(
            f"{path} holds {len(arrays)} arrays ({', '.join(arrays)}). "
            f"Save one, or name the right one `{names[-1]}`."
        )
    (array,) = arrays.values()
    return array


def as_samples(data: object, name: str = "The array") -> Floats:
    """Finite float32 or float64 samples × features, not copied if they are that already."""
    samples = as_numbers(data, name)
    if samples.ndim != 2 or not samples.size:
        hint = " For a stack of images, pass load_images(stack)." * (samples.ndim > 2)
        raise Refusal(f"{name} must be samples × features, not of shape {samples.shape}.{hint}")
    if not (finite := np.isfinite(samples)).all():
        row, column = np.unravel_index(finite.argmin(), finite.shape)
        raise Refusal(
            f"{name} has a masked, missing, NaN or infinite value in row {row}, column {column} "
            "(counting from 0). Leave out such rows, or fill them in."
        )
    return samples


def as_numbers(data: Array, name: str = "The array") -> Floats:
    """Floats of any shape, with NaN for whatever is masked or missing."""
    # Sparse matrices and data frames are known by their methods, so neither library is imported.
    if hasattr(data, "toarray"):
        data = data.toarray()
    try:
        array = np.ma.asarray(data) if isinstance(data, list | tuple) else np.asanyarray(data)
    except ValueError:
        raise Refusal(f"{name} has rows that differ in length.") from None
    if array.dtype.names:
        from numpy.lib.recfunctions import structured_to_unstructured

        array = structured_to_unstructured(array)
    if array.dtype == object:
        if hasattr(data, "isna"):
            array = np.where(data.isna(), np.nan, array)
        try:
            array = array.astype(np.float64)
        except (TypeError, ValueError) as error:
            raise Refusal(f"{name} holds something other than real numbers: {error}.") from None
    if array.dtype.kind not in "buif":
        kind = "text" if array.dtype.kind in "SU" else f"values of type {array.dtype.name}"
        raise Refusal(f"{name} holds {kind}, not real numbers.")
    precision = np.float32 if np.can_cast(array.dtype, np.float32) else np.float64
    return np.asarray(np.ma.filled(array.astype(precision, copy=False), np.nan))
