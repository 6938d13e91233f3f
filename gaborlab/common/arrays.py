"""Names for the array types that the package passes around."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Integers: TypeAlias = NDArray[np.integer[Any]]

# Code that runs on either backend takes an array of NumPy or JAX, and that library's namespace.
Array: TypeAlias = Any
Namespace: TypeAlias = Any
