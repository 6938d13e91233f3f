"""Sparse codes of fresh patches by `transform`, beside scikit-learn's `sparse_encode`.

Both have the dictionary of sn_M256_nohomeo, float32 and every core. The rival gets the Gram
matrix for free, and the penalty at which its error equals ours. Each side is timed with its own
stopping rule, and then cut short: to the fewest steps that leave its own objective within 1% of
where it ends. Error alone would not do there, since a dense code reaches it in a step or two.
"""

import warnings
from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.optimize import brentq
from sklearn.decomposition import sparse_encode

import gaborlab
from benchmarks.timing import header, row, timed
from gaborlab.common.arrays import Floats
from gaborlab.common.threads import usable_cores

PATCHES = 4000
TUNING_PATCHES = 400
NEARLY = 1.01


def main() -> None:
    warnings.simplefilter("ignore")
    model = gaborlab.load_run("sn_M256_nohomeo")
    assert model.basis is not None
    basis, knobs = model.basis.reshape(256, -1), model.record.knobs
    patches = gaborlab.sample_patches("olshausen", PATCHES, seed=1)
    few = patches[:TUNING_PATCHES]
    rival = partial(sparse_encode, dictionary=basis, gram=basis @ basis.T, check_input=False)

    def squared_error(x: Floats, codes: Floats) -> float:
        return float(np.square(x - codes @ basis).sum())

    def energy(codes: Floats) -> float:
        prior = np.log1p((codes / knobs["sigma"]) ** 2).sum() * knobs["beta"] / knobs["sigma"]
        return float(squared_error(few, codes) / (2 * knobs["noise_variance"]) + prior)

    def lasso(codes: Floats) -> float:
        return squared_error(few, codes) / 2 + float(alpha * np.abs(codes).sum())

    def excess(algorithm: str, name: str, value: float) -> float:
        return squared_error(few, rival(few, algorithm=algorithm, **{name: value})) - ours

    def fewest(encode: Callable[[int], Floats], cost: Callable[[Floats], float]) -> int:
        least = cost(encode(1000))
        return next(steps for steps in range(1, 1000) if cost(encode(steps)) < NEARLY * least)

    ours = squared_error(few, model.transform(few))
    alpha = brentq(partial(excess, "lasso_cd", "alpha"), 0.02, 0.5, xtol=1e-3)
    atoms = next(k for k in range(30, 256, 2) if excess("omp", "n_nonzero_coefs", k) < 0)
    descent = partial(rival, algorithm="lasso_cd", alpha=alpha)
    steps = fewest(lambda steps: model.transform(few, inference_steps=steps), energy)
    sweeps = fewest(lambda sweeps: descent(few, max_iter=sweeps), lasso)

    def quickest(encode: Callable[..., Floats]) -> tuple[float, Floats]:
        tries = (timed(partial(encode, patches, n_jobs=jobs), 2) for jobs in {1, usable_cores()})
        return min(tries, key=lambda attempt: attempt[0])

    header(f"{PATCHES:,} patches of 16 × 16", "s", "squared error")
    for name, (seconds, codes) in {
        "gaborlab": timed(partial(model.transform, patches), 3),
        f"lasso_cd, alpha={alpha:.3f}": quickest(descent),
        f"omp, {atoms} atoms": quickest(partial(rival, algorithm="omp", n_nonzero_coefs=atoms)),
        f"gaborlab, {steps} steps": timed(
            partial(model.transform, patches, inference_steps=steps), 3
        ),
        f"lasso_cd, {sweeps} sweeps": quickest(partial(descent, max_iter=sweeps)),
    }.items():
        share = squared_error(patches, codes) / np.square(patches).sum()
        row(name, f"{seconds:.2f}", f"{share:.1%}")


if __name__ == "__main__":
    main()
