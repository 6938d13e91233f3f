"""Small counter-examples to what one might hope that slowness gives."""

import numpy as np

from gaborlab.common.arrays import Floats
from gaborlab.sfa import SFA
from gaborlab.sfa.experiments.results import Result, rounded
from gaborlab.sfa.experiments.signals import correlations, delta, eta, low_pass, standardised

_T = 2 * np.pi * np.arange(1024) / 1024
_POINTS = 512


def limits() -> Result:
    return {
        "cyclic": _cyclic(),
        "unseen": _unseen(),
        "greedy": _greedy(),
        "clipped": _clipped(),
        "prediction": _prediction(),
        "acquisition": _acquisition(),
        "mixed": _mixed(),
        "velocity": _velocity(),
    }


def _lines(*series: Floats) -> Result:
    every = max(len(series[0]) // _POINTS, 1)
    return {
        "x": list(range(0, len(series[0]), every)),
        "lines": rounded(np.array(series)[:, ::every]),
    }


def _cyclic() -> Result:
    """An angle that turns slowly and steadily, seen as a point on a circle."""
    degree = 5
    angle = (3 * _T) % (2 * np.pi)
    outputs = SFA(degree=degree).fit_transform(np.column_stack([np.cos(angle), np.sin(angle)]))
    match = correlations(angle, outputs)
    best = outputs[:, match.argmax()]
    return _lines(standardised(angle), best * np.sign(best @ angle)) | {
        "degree": degree,
        "match": float(match.max()),
        "angle_eta": float(eta(angle)),
        "output_eta": float(eta(best)),
    }


def _unseen() -> Result:
    """White noise has nothing slow in it, yet enough functions will find something."""
    training, test = np.random.default_rng(0).normal(size=(2, 150, 14))
    model = SFA(1, degree=2).fit(training)
    seen, unseen = model.transform(training)[:, 0], model.transform(test)[:, 0]
    return _lines(seen, unseen) | {
        "samples": len(training),
        "functions": model.stages_[0].rank,
        "training_delta": float(delta(seen)),
        "test_delta": float(delta(unseen)),
        "test_variance": float(unseen.var()),
    }


def _greedy() -> Result:
    """sin t = x₁ − 8x₂⁴ takes two quadratic stages, and the first must pass on something fast."""
    fast = np.cos(37 * _T)
    x = np.column_stack([np.sin(_T) + 8 * fast**4, fast, np.sin(7 * _T), np.sin(10 * _T)])
    greedy = SFA(2, degree=2, stages=2).fit_transform(x)[:, 0]
    chosen = SFA(1, degree=2).fit_transform(np.column_stack([x[:, 0], fast**2]))[:, 0]
    return _lines(chosen, greedy) | {
        "greedy_eta": float(eta(greedy)),
        "chosen_eta": float(eta(chosen)),
    }


def _clipped() -> Result:
    """One rare, smooth event, whose peak the clipping cuts off."""
    bound = 3.7
    bump = np.cos(np.clip(16 * (_T - np.pi), -np.pi / 2, np.pi / 2))
    model = SFA(1, stages=2, clip=bound).fit(bump)
    near = slice(448, 576)
    return _lines(*(outputs[near, 0] for outputs in model.staged_transform(bump))) | {
        "clip": bound,
        "eta": [float(stage.eta[0]) for stage in model.stages_],
    }


def _prediction() -> Result:
    """A faint drift under a loud oscillation."""
    drift = low_pass(np.random.default_rng(0), len(_T), 40)
    x = np.column_stack([np.cos(24 * _T) + drift / 10, np.sin(24 * _T), drift / 10])
    outputs = SFA().fit_transform(x)

    def explained(predictors: Floats) -> float:
        following = x[1:] - x[1:].mean(axis=0)
        residuals = np.linalg.lstsq(predictors[:-1], following)[1]
        return float(1 - residuals.sum() / np.square(following).sum())

    return _lines(outputs[:, 0], standardised(x[:, 0])) | {
        "by_slowest": explained(outputs[:, :1]),
        "by_others": explained(outputs[:, 1:]),
    }


def _acquisition() -> Result:
    """Gradient descent on Δ(w), where the slowest of three sources is also the faintest."""
    sources = np.sin(np.outer(_T, [10, 20, 40]))
    x = sources * [0.1, 1, 1]
    covariance, change = np.cov(x.T), np.cov(np.diff(x, axis=0).T)
    weights, rate, match = np.ones(3), 2, []
    for _ in range(10_000):
        weights /= np.sqrt(weights @ covariance @ weights)
        match.append(correlations(x @ weights, sources))
        weights -= rate * (change - (weights @ change @ weights) * covariance) @ weights
    steps = np.unique(np.geomspace(1, len(match), 120).astype(int))
    history = np.array(match)
    return {
        "x": steps.tolist(),
        "lines": rounded(history[steps - 1].T, 3),
        "reached_at": [int((column > 0.9).argmax()) + 1 for column in history.T[:2]],
    }


def _mixed() -> Result:
    """Two independent sources that are equally slow."""

    def trial(seed: int) -> tuple[Floats, Floats]:
        random = np.random.default_rng(seed)
        sources = np.column_stack([low_pass(random, 8192, 20) for _ in range(2)])
        return sources, SFA(1).fit_transform(sources @ random.normal(size=(2, 2)))[:, 0]

    trials = 100
    match = np.array([correlations(*trial(seed)) for seed in range(trials)])
    ranked = np.sort(match, axis=1)[np.argsort(match.max(axis=1))]
    return {
        "x": list(range(1, trials + 1)),
        "lines": rounded(ranked.T[::-1], 3),
        "median_match": np.median(ranked, axis=0)[::-1].tolist(),
    }


def _velocity() -> Result:
    """A drifting grating, seen by quadrature pairs: in each eye, and after a lag."""
    trials, outputs, lag, length = 21, 6, 4, 8192

    def trial(seed: int) -> Floats:
        random = np.random.default_rng(seed)
        contrast, disparity, velocity = (low_pass(random, length, 100) for _ in range(3))
        phase = np.cumsum(0.3 * velocity)
        phases = np.column_stack([phase[lag:], (phase + disparity)[lag:], phase[:-lag]])
        x = np.exp(0.3 * contrast[lag:, None]) * np.hstack([np.cos(phases), np.sin(phases)])
        return correlations(velocity[lag:], SFA(outputs, degree=2).fit_transform(x))

    match = np.array([trial(seed) for seed in range(trials)])
    return {
        "x": list(range(1, outputs + 1)),
        "lines": rounded(match[:3], 3),
        "lag": lag,
        "trials": trials,
        "median_match": np.median(np.sort(match), axis=0)[::-1].tolist(),
        # The outputs are uncorrelated, so their squared correlations add.
        "median_together": float(np.median(np.linalg.norm(match, axis=1))),
    }
