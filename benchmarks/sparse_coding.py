"""Time to 256 atoms of median Gabor R² 0.9, beside SPAMS, scikit-learn and SPORCO.

Ours and SPAMS have the best knobs that a short search found. The Gabor fits are not timed.
"""

import warnings
from collections.abc import Iterator
from functools import partial
from itertools import accumulate, count, cycle, islice
from typing import Any

import numpy as np
import spams
from sklearn.decomposition import MiniBatchDictionaryLearning
from sporco.dictlrn.bpdndl import BPDNDictLearn

import gaborlab
from benchmarks.timing import header, row, timed
from gaborlab.common.arrays import Floats
from gaborlab.data.image_set import ImageSet

TARGET = 0.9
PATIENCE = 60
"""Seconds after which a rival is stopped."""
ATOMS = 256
SEEDS = range(3)
KNOBS: dict[str, Any] = {
    "anneal": True,
    "batch": 400,
    "inference_steps": 5,
    "sigma": 0.08,
    "beta": 0.3,
    "rate": 100,
}

Attempts = Iterator[tuple[float, Floats]]
"""Ever longer trainings: the seconds that each took, and its atoms in rows."""


def ours(images: ImageSet, seed: int) -> Attempts:
    """An annealed run cannot be extended, so each attempt starts again."""
    for steps in count(200, 25):
        seconds, trained = timed(
            partial(gaborlab.train, "sparsenet", images, steps=steps, seed=seed, **KNOBS)
        )
        yield seconds, trained.basis


def with_spams(images: ImageSet, seed: int) -> Attempts:
    patches = np.asfortranarray(gaborlab.sample_patches(images, 200_000, seed=seed).T)
    train = partial(spams.trainDL, patches, K=ATOMS, lambda1=1.3, batchsize=512, verbose=False)
    for steps in count(600, 100):
        seconds, atoms = timed(partial(train, iter=steps))
        yield seconds, atoms.T


def with_scikit_learn(images: ImageSet, seed: int) -> Attempts:
    batches = cycle(np.split(gaborlab.sample_patches(images, 200_000, seed=seed), 400))
    model = MiniBatchDictionaryLearning(
        ATOMS, alpha=1.3, batch_size=500, fit_algorithm="cd", random_state=seed
    )
    rounds = (timed(lambda: list(map(model.partial_fit, islice(batches, 50))))[0] for _ in count())
    return ((seconds, model.components_) for seconds in accumulate(rounds))


def with_sporco(images: ImageSet, seed: int) -> Attempts:
    patches = gaborlab.sample_patches(images, 40_000, seed=seed).T.copy()
    start = np.random.default_rng(seed).standard_normal((len(patches), ATOMS), np.float32)
    settings = {"Verbose": False, "MaxMainIter": 20, "BPDN": {"rho": 2.0}, "CMOD": {"rho": 10.0}}
    model = BPDNDictLearn(start, patches, 0.8, BPDNDictLearn.Options(settings))
    rounds = (timed(model.solve)[0] for _ in count())
    return ((seconds, model.getdict().squeeze().T) for seconds in accumulate(rounds))


def first_success(attempts: Attempts) -> tuple[float, float]:
    while True:
        seconds, atoms = next(attempts)
        r2 = float(np.median(gaborlab.fit_gabors(atoms.reshape(-1, 16, 16)).r2))
        if r2 >= TARGET or seconds > PATIENCE:
            return seconds, r2


def main() -> None:
    warnings.simplefilter("ignore")
    images = gaborlab.load_images("olshausen")
    header("256 atoms of 16 × 16", "s, by seed", "median R² reached")
    for name, attempts, seeds in [
        ("gaborlab", ours, SEEDS),
        ("SPAMS", with_spams, SEEDS),
        ("scikit-learn", with_scikit_learn, SEEDS[:1]),
        ("SPORCO", with_sporco, SEEDS[:1]),
    ]:
        times, fits = zip(*(first_success(attempts(images, seed)) for seed in seeds), strict=True)
        row(name, ", ".join(f"{time:.1f}" for time in times), f"{min(fits):.3f}")


if __name__ == "__main__":
    main()
