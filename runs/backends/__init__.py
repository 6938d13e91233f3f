"""The array backends: NumPy on a CPU, and JAX for GPUs."""

from importlib.util import find_spec

from runs.backends.base import Backend
from runs.backends.numpy_backend import NumpyBackend
from runs.knobs import unknown
from runs.refusal import Refusal

__all__ = ["Backend", "open_backend", "require_backend"]

_NAMES = ("numpy", "jax")


def require_backend(name: str) -> None:
    if name not in _NAMES:
        raise unknown("backend", name, _NAMES)
    if not find_spec(name):
        raise Refusal("The jax backend needs JAX. Install gaborlab with its 'gpu' extra.")


def open_backend(name: str, threads: int | None = None) -> Backend:
    """`threads` limits NumPy, which otherwise uses every core."""
    require_backend(name)
    if name == "numpy":
        return NumpyBackend(threads)
    from runs.backends.jax_backend import JaxBackend

    return JaxBackend()
