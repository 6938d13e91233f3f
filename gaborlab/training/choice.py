"""Which backend to train on: the one that was named, or else the quickest that can do the job."""

import logging
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from typing import Any

from gaborlab.backends import Unsupported, open_backend, require_backend
from gaborlab.common.arrays import Array
from gaborlab.common.threads import usable_cores
from gaborlab.methods.base import Method
from gaborlab.methods.deflation import DeflationMethod
from gaborlab.training.stepping import ArrayStepper, Stepper

# Only the order of the estimates matters, so round figures do.
_START_UP_SECONDS = {"webgpu": 1, "jax": 5}
_CORE_FLOPS = 4e10
_STEP_FLOPS_FOR_A_CORE = 2e8
_MEMORY_BOUND_FLOPS = 2e10
_WEBGPU_FLOPS, _JAX_FLOPS = 1e13, 1e14


def quickest_first(method: Method[Any], threads: int | None = None) -> Iterator[str]:
    """This machine's backends, down to NumPy. No GPU is looked for until it is its turn."""
    seconds = _estimates(method, threads or usable_cores())
    for name in sorted(seconds, key=seconds.__getitem__):
        if name == "numpy":
            break
        if not (name == "webgpu" and why_no_plan(method)) and has_gpu(name):
            yield name
    yield "numpy"


def warm_up(backend: str, method: Method[Any]) -> None:
    """Opening a GPU takes seconds, which can pass while the data are prepared."""

    def open_gpu() -> None:
        # Whatever fails here fails again, and is reported, when the run starts.
        with suppress(Unsupported):
            name = next(quickest_first(method)) if backend == "auto" else backend
            if name == "jax":
                open_backend(name)
            elif name == "webgpu":
                from gaborlab.backends.webgpu.device import open_device, using_gpu

                with using_gpu():
                    open_device()

    require_backend(backend)
    threading.Thread(target=open_gpu).start()


def has_gpu(backend: str) -> bool:
    if backend == "jax":
        # JAX's builds for GPUs are plugins. Looking for one is far quicker than importing JAX.
        return bool(find_spec("jax") and find_spec("jax_plugins"))
    from gaborlab.backends.webgpu.device import find_adapter, is_software, using_gpu

    with using_gpu():
        return bool((adapter := find_adapter()) and not is_software(adapter))


def why_no_plan(method: Method[Any]) -> str | None:
    if not method.plan:
        return f"{method.name} has no plan for it"
    if knobs := method.beyond_plan:
        return f"its plan for {method.name} takes only the default of {' and '.join(knobs)}"
    return None


@contextmanager
def open_stepper(
    backend: str,
    methods: Sequence[Method[Any]],
    data: Any,
    starts: Sequence[Array],
    threads: int | None,
    needs_gpu: bool,
) -> Iterator[Stepper]:
    """Raises `Unsupported`, now or while it is in use, if that backend cannot do the job."""
    if backend != "webgpu":
        arrays = open_backend(backend, threads)
        if needs_gpu and not arrays.on_gpu:
            raise Unsupported("it finds no GPU")
        with arrays.session():
            _announce(backend, arrays.hardware())
            yield ArrayStepper(methods, data, starts, arrays)
        return
    from gaborlab.backends.webgpu.device import using_gpu
    from gaborlab.training.plan_stepping import PlanStepper

    (method,) = methods
    if cause := why_no_plan(method):
        raise Unsupported(cause)
    with using_gpu(), open_backend("numpy", threads=1).session():
        stepper = PlanStepper(method, data, starts[0], threads)
        _announce(backend, stepper.hardware)
        yield stepper


def _announce(backend: str, hardware: str) -> None:
    logging.getLogger("gaborlab").info("Training with %s on %s.", backend, hardware)


def _estimates(method: Method[Any], cores: int) -> dict[str, float]:
    # A unit that stops by itself takes a tenth of its budget, or fewer steps still.
    flops = method.flops(method.longest) / (10 if isinstance(method, DeflationMethod) else 1)
    busy = min(cores, max(1, method.flops(1) / _STEP_FLOPS_FOR_A_CORE))
    on_cpu = _MEMORY_BOUND_FLOPS if method.reads_more_than_it_computes else busy * _CORE_FLOPS
    # JAX gains only by the matrix units, which chains of small steps leave idle.
    small = method.reads_more_than_it_computes or method.has_many_small_products
    return {
        "numpy": flops / on_cpu,
        "webgpu": _START_UP_SECONDS["webgpu"] + flops / _WEBGPU_FLOPS,
        "jax": _START_UP_SECONDS["jax"] + flops / (_WEBGPU_FLOPS if small else _JAX_FLOPS),
    }
