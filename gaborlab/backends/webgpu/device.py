"""This process's WebGPU device, and the buffers and pipelines that are made on it."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, lru_cache
from typing import Any

import numpy as np
import wgpu
from wgpu.backends.wgpu_native.extras import set_instance_extras

from gaborlab.backends.base import Unsupported
from gaborlab.common.arrays import Array

STORAGE = "STORAGE|COPY_SRC|COPY_DST"

_ONE_THREAD_AT_A_TIME = threading.RLock()


@cache
def find_adapter() -> Any:
    """The fastest there is, which may be a software one; or None."""
    if "XDG_RUNTIME_DIR" not in os.environ:
        # With no desktop, Mesa's layer that finds the display's GPU only prints errors.
        os.environ.setdefault("NODEVICE_SELECT", "1")
    # Looking for OpenGL, which has no use here, takes longer than the rest.
    with suppress(RuntimeError):  # The program that calls us may have set wgpu up already.
        set_instance_extras(backends=["Primary"])
    try:
        return wgpu.gpu.request_adapter_sync(power_preference="high-performance")
    except RuntimeError:
        return None


def is_software(adapter: Any) -> bool:
    return bool(adapter.info["adapter_type"] == "CPU")


@cache
def open_device() -> Any:
    """With all its adapter's limits."""
    if not (adapter := find_adapter()):
        raise Unsupported("it finds no adapter. It needs a Vulkan, Metal or Direct3D 12 driver")
    features = list({"timestamp-query"} & adapter.features)
    try:
        return adapter.request_device_sync(
            required_features=features, required_limits=adapter.limits
        )
    except RuntimeError as error:
        raise Unsupported(f"{adapter.info['device']} cannot be opened: {_cause(error)}") from None


@contextmanager
def using_gpu() -> Iterator[None]:
    """wgpu-py is not safe for several threads. Its errors are raised as `Unsupported`."""
    try:
        with _ONE_THREAD_AT_A_TIME:
            yield
    except wgpu.GPUError as error:
        raise Unsupported(f"the GPU refused the work: {_cause(error)}") from None


def allocate(size: int) -> Any:
    limits = open_device().limits
    most = min(limits["max-storage-buffer-binding-size"], limits["max-buffer-size"])
    if size > most:
        raise Unsupported(
            f"it needs a buffer of {size >> 20:,} MiB, and this GPU's limit is {most >> 20:,}. "
            "Lower patches, units or batch"
        )
    return open_device().create_buffer(size=size, usage=STORAGE)


def upload(array: Array) -> Any:
    buffer = allocate(array.nbytes)
    open_device().queue.write_buffer(buffer, 0, np.ascontiguousarray(array))
    return buffer


@lru_cache(maxsize=256)
def pipeline(code: str, bindings: tuple[tuple[int, str], ...]) -> tuple[Any, Any]:
    """And the layout of its bind group."""
    device = open_device()
    entries = [
        {"binding": number, "visibility": wgpu.ShaderStage.COMPUTE, "buffer": {"type": kind}}
        for number, kind in bindings
    ]
    layout = device.create_bind_group_layout(entries=entries)
    compiled = device.create_compute_pipeline(
        layout=device.create_pipeline_layout(bind_group_layouts=[layout]),
        compute={"module": device.create_shader_module(code=code)},
    )
    return compiled, layout


def _cause(error: Exception) -> str:
    return str(error).strip().splitlines()[-1].strip(" .")
