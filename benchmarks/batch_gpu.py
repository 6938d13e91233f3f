"""The nine shown runs on a GPU, beside eager PyTorch and the hardware floor. Needs JAX and PyTorch.

Ours are whole runs, with compilation and checkpoints. PyTorch is timed warm, with TF32, over
its first steps, and scaled to the same length.
"""

import sys
from collections.abc import Callable
from itertools import islice
from typing import Any

import numpy as np
import torch

from benchmarks import eager_torch
from benchmarks.timing import timed
from gaborlab.backends import open_backend
from gaborlab.common.arrays import Floats
from gaborlab.common.random import Stream, integers, random_directions
from gaborlab.data.sources import load_images
from gaborlab.methods import configure
from gaborlab.training.driver import train_on
from gaborlab.training.preparation import Preparer

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"

GOALS_AND_RIVAL_STEPS = {
    "fastica": (4, 100),
    "pursuit": (5, 2000),
    "hebbian": (8, 200),
    "infomax": (2, 3000),
    "agf": (2.5, 1000),
    "agf-residual": (10, 1000),
    "agf-iterated": (8, 1500),
    "gradient-pursuit": (15, 4000),
    "sparsenet": (15, 40),
}


def seconds_of(work: Callable[[], Any]) -> tuple[float, Any]:
    """The shorter of two calls, since the first warms up."""

    def finished() -> Any:
        result = work()
        torch.get_device_module(DEVICE).synchronize()
        return result

    return timed(finished, repeats=2)


def ceilings() -> tuple[float, float]:
    """Flops and bytes a second."""
    square = torch.randn(4096, 4096, device=DEVICE)
    long = torch.randn(2**28, device=DEVICE)
    flops = 2 * 4096**3 / seconds_of(lambda: square @ square)[0]
    return flops, long.nbytes / seconds_of(long.sum)[0]


def rival(method: Any, data: Any, steps: int) -> tuple[float, Floats]:
    """PyTorch's time for a step, and its units after so many."""
    units, dims = method.shape
    starts = random_directions(method.seed, units * getattr(method, "starts", 1), dims)
    starts = np.eye(dims, dtype=np.float32) if method.name == "infomax" else starts
    counters = np.arange(steps * getattr(method, "batch", 0))
    if method.name == "sparsenet":
        data = data.draw(method.seed, counters).reshape(steps, method.batch, dims)
    rows = integers(method.seed, Stream.BATCHES, counters, len(data)).reshape(steps, -1)
    data, starts, rows = (torch.tensor(array, device=DEVICE) for array in (data, starts, rows))

    def work() -> Any:
        fed = (data[batch] for batch in rows) if method.name in ("hebbian", "infomax") else data
        run = getattr(eager_torch, method.name.replace("-", "_"))(method, fed, starts)
        return next(islice(run, steps - 1, None))

    seconds, result = seconds_of(work)
    return seconds / steps, result.cpu().numpy()


def agreement(ours: Floats, theirs: Floats) -> float:
    """The median |cos| over the units that both have begun."""
    lengths = np.linalg.norm(ours, axis=1) * np.linalg.norm(theirs, axis=1)
    return float(np.median(np.abs((ours * theirs).sum(axis=1))[lengths > 0] / lengths[lengths > 0]))


def main(names: list[str]) -> None:
    torch.set_float32_matmul_precision("high")
    images, preparer = load_images("olshausen"), Preparer()
    flops, bandwidth = ceilings()
    print(
        f"{open_backend('jax').hardware()}: {flops / 1e12:.0f} TFLOP/s, {bandwidth / 1e12:.1f} TB/s"
    )
    print("\n| method | goal, s | ours, s | PyTorch, s | ratio | floor, s | median \\|cos\\| |")
    print("|---|---|---|---|---|---|---|")
    for name in names or GOALS_AND_RIVAL_STEPS:
        goal, wanted = GOALS_AND_RIVAL_STEPS[name]
        method = configure(name, {})
        data = preparer.prepare(method, images).data
        ours = train_on(method, data, "jax")
        index, length = int(np.abs(ours.steps - wanted).argmin()), int(ours.steps[-1])
        step, units = rival(method, data, int(ours.steps[index]))
        read = data.nbytes / 2 * length if method.reads_more_than_it_computes else 0
        floor = max(method.flops(length) / flops, read / bandwidth)
        same = agreement((ours.units if ours.filters is None else ours.filters)[index], units)
        print(
            f"| `{name}` | {goal} | {ours.seconds:.1f} | {step * length:.1f} "
            f"| {step * length / ours.seconds:.1f} | {floor:.2f} | {same:.4f} |",
            flush=True,
        )


if __name__ == "__main__":
    main(sys.argv[1:])
