"""Gradient pursuit's fused step beside three plain kernels and PyTorch. Needs an NVIDIA GPU."""

import time
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import numpy as np
import torch

from benchmarks.live_plain import plain_bundle
from benchmarks.live_runs import DEMO, hardware, objective_of, start_live, starts_of, timed
from gaborlab.common.arrays import Floats
from gaborlab.data.sources import load_or_samples
from gaborlab.methods import configure
from gaborlab.training.preparation import Preparer
from wgsl.plans import executor
from wgsl.plans.plan import Plan, dispatch

CASES = [("cifar10", DEMO), ("olshausen", {"patches": 100_000, "dims": 192, "rate": 1})]
CHECKED_STEPS = 20
TIMED_STEPS = 100


def error_against_float64(method: Any, z: Floats) -> float:
    """The distance between the first unit and its float64 path, after some steps."""
    run = start_live(method, z)
    run.advance(CHECKED_STEPS)
    exact, w = z.astype(np.float64), starts_of(method)[0].astype(np.float64)
    for _ in range(CHECKED_STEPS):
        gradient = -np.tanh(exact @ w) @ exact / len(z)
        w += method.rate * (gradient - (gradient @ w) * w)
        w /= np.linalg.norm(w)
    return float(np.linalg.norm(run.snapshot().units[0] - w))


def plain_microseconds(method: Any, z: Floats) -> float:
    request = (objective_of(method), executor.samples(z), starts_of(method), asdict(method))
    run = executor.start(plain_bundle()["methods"][method.name], *request)
    return 1e6 * min(run.seconds_for(TIMED_STEPS) for _ in range(5)) / TIMED_STEPS


def graph_microseconds(step: Callable[[], object]) -> float:
    step()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        for _ in range(TIMED_STEPS):
            step()
    times = []
    for _ in range(7):
        began = time.perf_counter()
        graph.replay()
        torch.cuda.synchronize()
        times.append(time.perf_counter() - began)
    return 1e6 * float(np.median(times)) / TIMED_STEPS


def torch_microseconds(method: Any, z: Floats, units: Floats) -> float:
    """With half the units found. It is spared the branch that moves on to the next unit."""
    half = len(units) // 2
    data, found, w = (
        torch.tensor(array, device="cuda") for array in (z, units[:half], units[half])
    )

    def step() -> object:
        gradient = torch.tanh(data @ w) @ data / -len(z)
        ascent = gradient - (gradient @ w) * w - (found @ gradient) @ found
        moved = torch.add(w, ascent, alpha=method.rate)
        moved -= (found @ moved) @ found
        torch.div(moved, moved.norm(), out=w)
        return ascent.norm() < method.tolerance * gradient.norm()

    return graph_microseconds(step)


def bytes_a_microsecond() -> float:
    source = torch.rand(2**27, device="cuda")
    target = torch.empty_like(source)
    return float(2 * source.nbytes / graph_microseconds(lambda: target.copy_(source)))


def launch_microseconds() -> float:
    """Two dispatches that only count."""
    plan = Plan(step=[dispatch("progress tick", (1,), K=1, STEPS=0)] * 2)
    plan.track_progress()
    run = executor.Run(plan.as_data(), "", {}, {"K": 1, "SOFTWARE": 0})
    return 1e3 * min(run.seconds_for(1000) for _ in range(3))


def main() -> None:
    print(f"Microseconds a step on {hardware()}; ours by the wall clock, over a whole run.")
    print("Floors: two dispatches that only count, and the 16-bit data at a large copy's speed.\n")
    print("| N × M | steps | s | ours | three kernels | PyTorch graph | launches | bytes | error |")
    print("|---" * 9 + "|")
    for source, knobs in CASES:
        method = configure("gradient-pursuit", knobs)
        z = Preparer().prepare(method, load_or_samples(source)).data
        runs = [timed(start_live(method, z)) for _ in range(3)]
        last, seconds = sorted(runs, key=lambda run: run[1])[1]
        print(
            f"| {len(z):,} × {z.shape[1]} | {last.step:,} | {seconds:.2f} "
            f"| {1e6 * seconds / last.step:.1f} | {plain_microseconds(method, z):.0f} "
            f"| {torch_microseconds(method, z, last.units):.0f} | {launch_microseconds():.1f} "
            f"| {2 * z.size / bytes_a_microsecond():.1f} | {error_against_float64(method, z):.0e} |"
        )


if __name__ == "__main__":
    main()
