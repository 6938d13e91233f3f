"""The array backends: NumPy on a CPU, and JAX for GPUs."""

from importlib.util import find_spec

from gaborlab.backends.base import Backend
from gaborlab.backends.numpy_backend import NumpyBackend
from gaborlab.common.refusal import Refusal, unknown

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
    from gaborlab.backends.jax_backend import JaxBackend

    return JaxBackend()
