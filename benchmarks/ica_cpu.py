"""FastICA, pursuit and Infomax on the CPU, beside scikit-learn, MNE and picard."""

import sys
import warnings
from contextlib import suppress
from functools import partial

import numpy as np
from mne.preprocessing import infomax as mne_infomax
from picard import picard
from picard.densities import Tanh
from sklearn.decomposition import FastICA

import gaborlab
from benchmarks.timing import header, row, timed
from gaborlab.backends import open_backend
from gaborlab.common.arrays import Floats
from gaborlab.data.whitening import principal_components
from gaborlab.methods import configure
from gaborlab.training.driver import train_on

PATCHES, DIMS, INFOMAX_DIMS = 100_000, 192, 128
ITERATIONS = 200
"""scikit-learn's default limit, which it reaches on these data."""
RIVAL_UNITS = 3
CLOSE_ENOUGH = 1e-3
"""Nats a dimension below the likelihood at which MNE stops."""
MNE_EPOCHS = (30, 35, 40, 50, 60, 80, 100, 140, 200)
OUR_EPOCHS = (20, 25, 30, 35, 40, 50, 70)


def median_r2(basis: Floats) -> str:
    return f"{np.median(gaborlab.fit_gabors(basis.reshape(-1, 16, 16)).r2):.3f}"


def fastica(patches: Floats) -> None:
    z = principal_components(patches).space(DIMS).project(patches)
    backend, method = open_backend("numpy"), configure("fastica", {})
    w, u = method.start(z, method.first_units(z.shape[1])), np.empty_like(z)
    floor, _ = timed(lambda: np.matmul(z, w.T, out=u).T @ z, repeats=10)
    with backend.session():
        for time in range(20):
            w = method.step(backend, z, w, time)
        step, _ = timed(lambda: method.step(backend, z, w, 0), repeats=10)
    header("`fastica`, one iteration", "ms", "× the products")
    row("its two matrix products alone", f"{1e3 * floor:.0f}", 1)
    row("gaborlab", f"{1e3 * step:.0f}", f"{step / floor:.2f}")

    header(f"`fastica`, whitening and {ITERATIONS} iterations", "s", "× ours", "median R²")
    ours, trained = timed(lambda: gaborlab.train("fastica", patches, steps=ITERATIONS))
    row("gaborlab, with checkpoints", f"{ours:.1f}", 1, median_r2(trained.basis))
    for dtype in ("float32", "float64"):
        rival = FastICA(DIMS, max_iter=ITERATIONS, whiten_solver="eigh", random_state=0)
        seconds, _ = timed(partial(rival.fit, patches.astype(dtype)))
        quality = median_r2(rival.mixing_.T)
        row(f"scikit-learn, {dtype}", f"{seconds:.1f}", f"{seconds / ours:.1f}", quality)


def pursuit(patches: Floats) -> None:
    """The rival would take many minutes, so its first units are timed, and scaled."""
    space = principal_components(patches).space(DIMS)
    z, method = space.project(patches), configure("pursuit", {})
    ours = train_on(method, z)
    length, starts = int(ours.steps[-1]), method.start(z, method.first_units(z.shape[1])).starts
    counts = [0]

    class Enough(Exception):
        pass

    def tanh(u: Floats) -> tuple[Floats, Floats]:
        counts[0] += 1
        if counts[0] > ours.per_unit["iterations"][:RIVAL_UNITS].sum():
            raise Enough
        slope = np.tanh(u)
        return slope, (1 - slope**2).mean(axis=-1)

    def first_units() -> None:
        rival = FastICA(algorithm="deflation", whiten=False, fun=tanh, w_init=starts, tol=1e-6)
        with suppress(Enough):
            rival.fit(z)

    theirs = timed(first_units)[0] / counts[0]
    floor, _ = timed(lambda: z @ starts[0], repeats=20)
    header(f"`pursuit`, {length:,} iterations", "ms an iteration", "s in all", "× ours")
    for name, seconds in [
        (f"gaborlab (median R² {median_r2(space.basis_functions(ours.units[-1]))})", ours.seconds),
        ("scikit-learn, float32", theirs * length),
        ("reading all the data once an iteration", floor * length),
    ]:
        row(
            name, f"{1e3 * seconds / length:.2f}", f"{seconds:.0f}", f"{seconds / ours.seconds:.1f}"
        )


def infomax(patches: Floats) -> None:
    """Each gets the shortest of a list of budgets that reaches the target."""
    z = principal_components(patches).space(INFOMAX_DIMS).project(patches)

    def likelihood(w: Floats) -> float:
        u = z @ w.T.astype(np.float32)
        log_prior = -2 * (np.logaddexp(u, -u) - np.log(2)).sum(axis=1).mean(dtype=float)
        return float(np.linalg.slogdet(w)[1] + log_prior) / INFOMAX_DIMS

    # The rivals' logistic density is ours at twice the scale.
    def mne(epochs: int) -> Floats:
        w = mne_infomax(z.astype(float), extended=False, max_iter=epochs, rng=0, verbose=False)
        return np.asarray(w / 2)

    def lbfgs(iterations: int) -> Floats:
        options = {"ortho": False, "extended": False, "whiten": False, "random_state": 0}
        _, w, _ = picard(z.T.astype(float), Tanh({"alpha": 0.5}), max_iter=iterations, **options)
        return np.asarray(w / 2)

    def ours(epochs: int) -> Floats:
        knobs = {"anneal": True, "batch": 2000, "rate": 0.5, "steps": epochs * PATCHES // 2000}
        filters = train_on(
            configure("infomax", knobs | {"extended": False}, INFOMAX_DIMS), z
        ).filters
        assert filters is not None
        return np.asarray(filters[-1])

    converged, w = timed(lambda: mne(MNE_EPOCHS[-1]))
    target = likelihood(w) - CLOSE_ENOUGH
    header(f"`infomax`, to a likelihood of {target:.4f}", "passes", "s", "likelihood")
    row("MNE, to its own stop", MNE_EPOCHS[-1], f"{converged:.1f}", f"{likelihood(w):.4f}")
    for name, fit, budgets in [
        ("gaborlab, `anneal`, batch 2,000, rate 0.5", ours, OUR_EPOCHS),
        ("MNE", mne, MNE_EPOCHS),
        ("picard", lbfgs, (20, 25, 30, 35, 40, 50, 75, 100)),
    ]:
        for budget in budgets:
            seconds, w = timed(partial(fit, budget))
            if likelihood(w) >= target:
                break
        row(name, budget, f"{seconds:.1f}", f"{likelihood(w):.4f}")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    sample = gaborlab.sample_patches(gaborlab.load_images("olshausen"), PATCHES)
    for benchmark in (fastica, pursuit, infomax):
        if benchmark.__name__ in sys.argv or not sys.argv[1:]:
            benchmark(sample)
