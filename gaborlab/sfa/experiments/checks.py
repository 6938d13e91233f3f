"""How far the library is from each statement of the derivation, on one test signal."""

import numpy as np

from gaborlab.common.arrays import Floats
from gaborlab.sfa import SFA
from gaborlab.sfa.experiments.results import Result
from gaborlab.sfa.experiments.signals import delta, hidden_noise, low_pass

LENGTH, WIDTHS, TRIALS, JOINT, STAGES = 20_000, (3, 6, 12, 24), 1000, 3, 6
PATH = 32


def checks() -> Result:
    random = np.random.default_rng(0)
    sources = np.column_stack([low_pass(random, LENGTH, width) for width in WIDTHS])
    x = np.tanh(sources @ random.normal(size=(4, 4)) / 2)
    model = SFA(degree=2).fit(x)
    y, mu = model.transform(x), model.delta_
    change = np.diff(y, axis=0).T @ np.diff(y, axis=0) / (LENGTH - 1)

    def departure(signal: Floats, solver: str = "sphering") -> float:
        return _largest(SFA(degree=2, solver=solver).fit_transform(signal) - y)

    frames = np.linalg.qr(random.normal(size=(TRIALS, len(mu), JOINT))).Q
    random_delta = np.einsum("tij,ik,tkj->tj", frames, change, frames)
    turn = np.linalg.qr(random.normal(size=(JOINT, JOINT))).Q
    lag_one = np.array([np.corrcoef(column[1:], column[:-1])[0, 1] for column in y.T])
    information = np.log((y[1:] + y[:-1]).var(axis=0) / (y[1:] - y[:-1]).var(axis=0)) / 2
    stack = SFA(3, degree=2, stages=STAGES).fit(hidden_noise(0)[1])
    by_stage = np.array([stage.delta for stage in stack.stages_])
    return {
        "samples": LENGTH,
        "channels": len(WIDTHS),
        "outputs": len(mu),
        "trials": TRIALS,
        "joint": JOINT,
        "stages": STAGES,
        "path": PATH,
        "mean": _largest(y.mean(axis=0)),
        "singular": departure(np.column_stack([x, x[:, 0] - x[:, 1], np.ones(LENGTH)])),
        "covariance": _largest(y.T @ y / LENGTH - np.eye(len(mu))),
        "eigenvalues": _largest(delta(y) / mu - 1),
        "random_single": float(random_delta[:, 0].min() / mu[0]),
        "routes": departure(x, "generalized"),
        "random_joint": float(random_delta.sum(axis=1).min() / mu[:JOINT].sum()),
        "turned_joint": _largest(delta(y[:, :JOINT] @ turn).sum() / mu[:JOINT].sum() - 1),
        "basis": departure(x @ random.normal(size=(4, 4)) + random.normal(size=4)),
        "units": departure((x + 1000) * np.logspace(-9, 9, 4)),
        "lag_one": _largest(2 * (1 - lag_one) / mu - 1),
        "becker_hinton": _largest(information - np.log((4 - mu) / mu) / 2),
        "laplacian": _gap_to_the_path_graph(),
        "nested": _largest(SFA(JOINT, degree=2).fit_transform(x) - y[:, :JOINT]),
        "stacking": float((by_stage[1:] / by_stage[:-1]).max()),
    }


def _gap_to_the_path_graph() -> float:
    """A channel for each sample lets an output be any function of time."""
    # Twice over, since a fit needs more steps than functions.
    outputs = SFA().fit(np.array([np.eye(PATH)] * 2)).transform(np.eye(PATH))
    edges = np.diff(np.eye(PATH), axis=0)
    vectors = np.linalg.eigh(edges.T @ edges).eigenvectors[:, 1:] * np.sqrt(PATH)
    return _largest(outputs - vectors * np.sign((outputs * vectors).sum(axis=0)))


def _largest(errors: Floats) -> float:
    return float(np.abs(errors).max())
