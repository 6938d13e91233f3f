"""The nine shown runs on an NVIDIA GPU, beside tuned PyTorch. Needs JAX and PyTorch with CUDA.

Every time is a whole run's. Warm is its steps alone. Cold adds compiling, and for ours checkpoints.
"""

import sys
import time
from typing import Any

import numpy as np
import torch

from benchmarks import tuned_torch
from benchmarks.timing import header, row, timed
from gaborlab import fit_gabors, load_images
from gaborlab.common.arrays import Floats
from gaborlab.data.patches import PatchGrid
from gaborlab.methods import METHODS, configure
from gaborlab.training.choice import open_stepper
from gaborlab.training.driver import train_on
from gaborlab.training.preparation import Prepared, Preparer
from gaborlab.training.result import Training


def backends_for(method: Any) -> list[str]:
    """Those that `auto` could choose for it."""
    only_webgpu = method.reads_more_than_it_computes or method.has_many_small_products
    return ["webgpu"] * bool(method.plan) + ["jax"] * (not only_webgpu)


def ours(method: Any, data: Any, backend: str) -> tuple[float, Training]:
    """The warm seconds, and the run, which has the cold ones."""
    training, starts = train_on(method, data, backend), [method.first_units(method.shape[1])]
    with open_stepper(backend, [method], data, starts, None, needs_gpu=True) as stepper:
        began = time.perf_counter()
        stepper.reports(stepper.advance(stepper.start, int(training.steps[-1])))
        return time.perf_counter() - began, training


def theirs(method: Any, data: Any, kind: Any) -> tuple[float, float, Floats]:
    """Warm and cold seconds, and the units."""
    began, first = time.perf_counter(), method.first_units(method.shape[1])
    if method.name in ("fastica", "hebbian"):
        first = method.start(data, first)
    loaded = PatchGrid(*map(_cuda, data)) if isinstance(data, PatchGrid) else _cuda(data)
    rival = getattr(tuned_torch, method.name.replace("-", "_"))(method, loaded, _cuda(first), kind)
    start = [tensor.clone() for tensor in rival.state]
    rival.step()
    with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
        for _ in range(rival.steps_in_graph):
            rival.step()
    for tensor, value in zip(rival.state, start, strict=True):
        tensor.copy_(value)

    def run() -> Any:
        for _ in range(method.longest // rival.steps_in_graph):
            graph.replay()
            if rival.after_graph():
                break
        return rival.state[0].cpu().numpy()

    warm, units = timed(run)
    return warm, time.perf_counter() - began, units


def _cuda(array: Any) -> Any:
    return torch.tensor(array, device="cuda")


def compared(method: Any, prepared: Prepared, units: Floats, reference: Floats) -> tuple[str, str]:
    """The median R², and the median |cos| with our units. For infomax, both are filters."""
    basis = np.linalg.inv(units).T if method.name == "infomax" else units
    fits = fit_gabors(prepared.space.basis_functions(basis).reshape(-1, 16, 16))
    lengths = np.linalg.norm(units, axis=1) * np.linalg.norm(reference, axis=1)
    cosines = np.abs((units * reference).sum(axis=1)) / lengths
    return f"{np.median(fits.r2):.3f}", f"{np.median(cosines):.3f}"


def main(names: list[str]) -> None:
    torch.set_float32_matmul_precision("high")
    images, preparer = load_images("olshausen"), Preparer()
    print(f"On {torch.cuda.get_device_name()}, with PyTorch {torch.__version__}.")
    header("method", "by", "warm, s", "cold, s", "median R²", "median \\|cos\\|")
    for name in names or METHODS:
        method, reference = configure(name, {}), None
        prepared = preparer.prepare(method, images)
        results = {}
        for backend in backends_for(method):
            warm, run = ours(method, prepared.data, backend)
            results[backend] = (
                warm,
                run.seconds,
                (run.units if run.filters is None else run.filters)[-1],
            )
        for label, kind in (("TF32", torch.float32), ("16 bits", torch.float16)):
            torch.compiler.reset()
            results[f"PyTorch, {label}"] = theirs(method, prepared.data, kind)
        for label, (warm, cold, units) in results.items():
            reference = units if reference is None else reference
            scores = compared(method, prepared, units, reference)
            row(f"`{name}`", label, f"{warm:.2f}", f"{cold:.1f}", *scores)


if __name__ == "__main__":
    main(sys.argv[1:])
