"""Each live method at the size of its shown run, on a GPU. Writes the site's table of times."""

import json
from typing import Any

import numpy as np

from benchmarks.live_runs import DEMO, hardware, start_live, timed
from gaborlab.analysis import fit_gabors
from gaborlab.common.arrays import Floats
from gaborlab.data.sources import load_images
from gaborlab.methods import PLANS, configure
from gaborlab.store import PUBLISHED, list_runs
from gaborlab.training.preparation import Prepared, Preparer
from wgsl.plans import bundle


def median_r2(prepared: Prepared, units: Floats) -> float:
    tiles = prepared.space.basis_functions(units).reshape(-1, 16, 16)
    return float(np.median(fit_gabors(tiles).r2))


def shown_runs() -> dict[str, Any]:
    print("| method | steps | WGSL seconds | batch seconds | median R² | published R² |")
    print("|---|---|---|---|---|---|")
    images, preparer, measured = load_images("olshausen"), Preparer(), {}
    for record in list_runs():
        if "shown" not in record.tags or record.method not in bundle(PLANS)["methods"]:
            continue
        method = configure(record.method, record.knobs)
        prepared = preparer.prepare(method, images)
        last, seconds = timed(start_live(method, prepared.data))
        r2 = median_r2(prepared, last.units)
        print(
            f"| {method.name} | {last.step:,} | {seconds:.2f} | {record.seconds:.1f} "
            f"| {r2:.3f} | {record.metrics['median_r2']:.3f} |"
        )
        measured[method.name] = {
            "run": record.name,
            "steps": last.step,
            "seconds": round(seconds, 2),
            "median_r2": round(r2, 3),
        }
    return measured


def default_demo() -> None:
    method = configure("gradient-pursuit", DEMO)
    prepared = Preparer().prepare(method, load_images("cifar10"))
    last, seconds = timed(start_live(method, prepared.data))
    u = (prepared.data @ last.units.T).astype(np.float64)
    print(
        f"\nThe default run on CIFAR-10: {seconds:.2f} s, {last.step:,} steps, median "
        f"{np.median(last.iterations):.0f} a unit; mean E[G] {-np.log(np.cosh(u)).mean():.3f}; "
        f"median excess kurtosis {np.median((u**4).mean(axis=0)) - 3:.1f}; "
        f"median R² {median_r2(prepared, last.units):.2f}."
    )


def main() -> None:
    print(f"On {hardware()}, through wgpu-py.\n")
    times = {"hardware": hardware(), "methods": shown_runs()}
    (PUBLISHED / "live-times.json").write_text(json.dumps(times, indent=2) + "\n")
    default_demo()


if __name__ == "__main__":
    main()
