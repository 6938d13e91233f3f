"""What runs a method: NumPy or JAX takes its Python step, and WebGPU its plan."""

from importlib.util import find_spec

from gaborlab.backends.base import Backend, Snapshot, Unsupported
from gaborlab.backends.numpy_backend import NumpyBackend
from gaborlab.common.refusal import Refusal, unknown

__all__ = ["Backend", "Snapshot", "Unsupported", "open_backend", "require_backend"]

_NAMES = ("auto", "numpy", "jax", "webgpu")


def require_backend(name: str) -> None:
    if name not in _NAMES:
        raise unknown("backend", name, _NAMES)
    if name == "jax" and not find_spec(name):
        raise Refusal("The jax backend needs JAX. Install gaborlab with its 'gpu' extra.")


def open_backend(name: str, threads: int | None = None) -> Backend:
    """NumPy or JAX. `threads` limits NumPy, which otherwise uses every core."""
    if name == "numpy":
        return NumpyBackend(threads)
    from gaborlab.backends.jax_backend import JaxBackend

    return JaxBackend()
