"""A batch method's settings and start, as a live run."""

import time
from dataclasses import asdict
from typing import Any

import numpy as np

from gaborlab.common.arrays import Floats
from gaborlab.common.random import random_directions
from gaborlab.methods import PLANS, Method
from wgsl import compile_objective
from wgsl.plans import executor

DEMO = {"patches": 50_000, "dims": 64, "rate": 1}
"""The knobs of gradient pursuit that the live page opens with."""


def starts_of(method: Method[Any]) -> Floats:
    if method.name == "infomax":
        return np.eye(method.shape[0], dtype=np.float32)
    return np.asarray(random_directions(method.seed, *method.shape))


def objective_of(method: Any) -> str:
    return compile_objective(method.objective).wgsl


def start_live(method: Method[Any], data: Any, **forced: float) -> executor.Run:
    upload = executor.images if method.name == "sparsenet" else executor.samples
    plan, objective = PLANS[method.name].as_data(), objective_of(method)
    return executor.start(
        plan, objective, upload(data), starts_of(method), asdict(method), **forced
    )


def browser_request(method: Method[Any]) -> dict[str, Any]:
    """What the engine's `start` takes, but for the data."""
    request = {"method": method.name, "objective": objective_of(method)}
    return request | {"starts": starts_of(method), "settings": asdict(method)}


def timed(run: executor.Run) -> tuple[executor.Snapshot, float]:
    """The last snapshot, and the seconds by the wall clock from the first step to that snapshot."""
    run.snapshot()
    began = time.perf_counter()
    return run.finish(), time.perf_counter() - began


def hardware() -> str:
    return str(executor.open_device().adapter_info["device"])
