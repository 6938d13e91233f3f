"""The hidden sine, followed through expansion, sphering and the turn to the slowest axis."""

from itertools import pairwise

import numpy as np
from scipy.linalg import expm, logm, polar

from gaborlab.common.arrays import Floats
from gaborlab.sfa import SFA
from gaborlab.sfa.experiments.results import Result, rounded
from gaborlab.sfa.experiments.signals import correlations, eta, hidden_sine
from gaborlab.sfa.solvers import SOLVERS, sphering

FRAMES_A_STEP = 16
_SHOWN_EVERY = 4


def closed_form() -> Result:
    t, x = hidden_sine()
    x1, x2 = x.T
    expanded = np.column_stack([x1, x2, x2**2, x1 * x2, x1**2])
    expanded -= expanded.mean(axis=0)
    models = {solver: SFA(degree=2, solver=solver).fit(x) for solver in SOLVERS}
    outputs = models["sphering"].transform(x)
    weights = np.linalg.lstsq(expanded, outputs)[0].T
    frames = _frames(expanded, weights)
    return {
        "samples": len(t),
        "delta": {name: (model.delta_ / t[1] ** 2).tolist() for name, model in models.items()},
        "eta": models["sphering"].eta_.tolist(),
        "sine_error": float(1 - correlations(outputs[:, 0], np.sin(t))),
        "input_eta": eta(x).tolist(),
        "expanded": rounded(expanded[::_SHOWN_EVERY].T, 3),
        "frames": rounded(frames, 4),
        "frames_a_step": FRAMES_A_STEP,
        "frame_eta": [
            [rounded(eta(expanded @ row)) if row.any() else None for row in frame]
            for frame in frames
        ],
    }


def _frames(expanded: Floats, weights: Floats) -> list[Floats]:
    """Matrices that carry the expanded signal smoothly from the input to the outputs."""
    # Of all spherings, the symmetric one moves the signal least.
    _, sphere = polar(sphering(expanded.T @ expanded / len(expanded)))
    turn = weights @ np.linalg.inv(sphere)
    # An output's sign is free, and only a proper rotation can be done by degrees.
    turn[-1] *= np.sign(np.linalg.det(turn))
    shares = np.linspace(0, 1, FRAMES_A_STEP + 1)
    stops = (np.diag([1.0, 1, 0, 0, 0]), np.eye(5), sphere)
    straight = [a + share * (b - a) for a, b in pairwise(stops) for share in shares[:-1]]
    return straight + [expm(share * logm(turn).real) @ sphere for share in shares]
