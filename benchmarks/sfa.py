"""Slow feature analysis beside sklearn-sfa, and beside the time of its matrix products alone.

Each fit has a process to itself, so that its peak memory is its own.
"""

import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from benchmarks.timing import GABORLAB, timed
from gaborlab.common.arrays import Floats
from gaborlab.sfa import SFA
from gaborlab.sfa.polynomial import count_monomials

# Samples, channels, degree, and whether the rival's expanded copy fits in memory.
CASES = [
    (4_096, 2, 2, True),
    (1_000_000, 20, 1, True),
    (200_000, 8, 3, True),
    (100_000, 50, 2, True),
    (1_000_000, 50, 2, False),
]
OUTPUTS = 2
MB = 1e6

Timing = tuple[float, float]
"""Seconds, and the process's peak megabytes beyond the signal."""


def random_walks(samples: int, channels: int) -> Floats:
    steps = np.random.default_rng(0).normal(size=(samples, channels))
    np.cumsum(steps, axis=0, out=steps)
    steps *= np.linspace(0.05, 1, channels)
    return np.sin(steps, out=steps)


def ours(samples: int, channels: int, degree: int) -> Timing:
    x = random_walks(samples, channels)
    return _measure(lambda: SFA(OUTPUTS, degree=degree).fit(x), x.nbytes)


def rival(samples: int, channels: int, degree: int, solver: str) -> Timing:
    """The expansion is made beforehand, and is not timed."""
    import sksfa
    from sklearn.preprocessing import PolynomialFeatures

    x = random_walks(samples, channels)
    expanded = PolynomialFeatures(degree, include_bias=False).fit_transform(x)
    return _measure(lambda: sksfa.SFA(OUTPUTS, svd_solver=solver).fit(expanded), x.nbytes)


def command_seconds(samples: int, channels: int, degree: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "signal.npy")
        np.save(file, random_walks(samples, channels))
        words = [str(GABORLAB), "sfa", str(file), f"--degree={degree}", f"--outputs={OUTPUTS}"]
        return _measure(lambda: subprocess.run(words, check=True, capture_output=True), 0)[0]


def peak_flops() -> float:
    matrix = np.ones((2000, 2000))
    return 2 * len(matrix) ** 3 / _measure(lambda: matrix @ np.ones_like(matrix), 0)[0]


def _measure(work: Callable[[], object], signal_bytes: int) -> Timing:
    """The best of as many tries as begin within a second."""
    times: list[float] = []
    while sum(times) < 1:
        times.append(timed(work)[0])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return min(times), (peak * (1 if sys.platform == "darwin" else 1024) - signal_bytes) / MB


def _cell(timing: Timing) -> str:
    return f"{timing[0]:.3g} s, {timing[1]:,.0f} MB"


def main() -> None:
    print(
        "| Signal | Degree | `SFA.fit` | `gaborlab sfa` | sklearn-sfa "
        "| sklearn-sfa, `covariance_eigh` | Products alone |\n|---|---|---|---|---|---|---|"
    )
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        flops = fresh.submit(peak_flops).result()
        for samples, channels, degree, has_rival in CASES:
            size = (samples, channels, degree)
            cells = [
                f"{samples:,} × {channels}",
                str(degree),
                _cell(fresh.submit(ours, *size).result()),
                f"{fresh.submit(command_seconds, *size).result():.3g} s",
                *(
                    _cell(fresh.submit(rival, *size, solver).result()) if has_rival else "too large"
                    for solver in ("full", "covariance_eigh")
                ),
                f"{1.5 * samples * count_monomials(channels, degree) ** 2 / flops:.2g} s",
            ]
            print(f"| {' | '.join(cells)} |", flush=True)
    print(
        f"\nMemory is the whole process's peak, less the signal. BLAS: {flops / 1e9:.0f} GFLOP/s."
    )


if __name__ == "__main__":
    main()
