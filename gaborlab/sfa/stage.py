"""One application of slow feature analysis: expand, sphere, and keep the slowest directions."""

from dataclasses import dataclass, replace

import numpy as np

from gaborlab.common.arrays import Floats, Integers
from gaborlab.common.memory import require_memory
from gaborlab.common.refusal import Refusal
from gaborlab.sfa.moments import accumulate
from gaborlab.sfa.polynomial import count_monomials, monomials
from gaborlab.sfa.signal import Signal, block_length
from gaborlab.sfa.solvers import Solver, sphering

# Under 1, so a unit-variance output must pass it, and no round number that a signal might rest on.
_CLEAR_OF_ZERO = 0.618
_MATRICES_AT_ONCE = 10


@dataclass(frozen=True, eq=False)
class Features:
    """The monomials of an affine function of the channels.

    They span the same functions as the channels' own monomials, which can be so alike that
    rounding loses the differences between them.
    """

    centre: Floats
    gains: Floats
    """One for each channel; zero for a constant one."""
    sphere: Floats | None = None
    degree: int = 1

    def __call__(self, rows: Floats) -> Floats:
        scaled = np.subtract(rows.T, self.centre[:, None], order="C")
        scaled *= self.gains[:, None]
        return scaled if self.sphere is None else monomials(self.sphere @ scaled, self.degree)


@dataclass(frozen=True, eq=False)
class Stage:
    """y = weights · features(x) + offsets, and each output's slowness on the training signal."""

    features: Features
    weights: Floats
    offsets: Floats
    rank: int
    """How many independent outputs the functions allow."""
    delta: Floats
    eta: Floats
    autocorrelation: Floats

    def __call__(self, rows: Floats) -> Floats:
        count, width = self.weights.shape
        outputs = np.empty((len(rows), count))
        for start in range(0, len(rows), block_length(width)):
            block = slice(start, start + block_length(width))
            np.matmul(self.features(rows[block]).T, self.weights.T, out=outputs[block])
        outputs += self.offsets
        return outputs


def eta_of(delta: Floats, samples: int) -> Floats:
    """The cycles that a sine with this Δ would make in the same time."""
    return np.asarray(samples / (2 * np.pi) * np.sqrt(delta))


def fit_stage(signal: Signal, degree: int, most_outputs: int | None, solve: Solver) -> Stage:
    _require_samples(signal, 1)
    _require_room(signal.channels, f"{signal.channels:,} channels", "Is time the first axis?")
    features = _standardisation(signal)
    moments = accumulate(signal, features, signal.channels)
    sphere = sphering(moments.covariance, least_variance=np.finfo(float).eps)
    if not len(sphere):
        raise Refusal("The signal is constant, so it has no slow features.")
    width = count_monomials(len(sphere), degree)
    expansion = f"an expansion of {len(sphere):,} channels to degree {degree:,}"
    _require_room(width, expansion, "Lower the degree, or keep fewer channels.")
    _require_samples(signal, width)
    if degree > 1:
        features = replace(features, sphere=sphere, degree=degree)
        with np.errstate(over="ignore", invalid="ignore"):
            moments = accumulate(signal, features, width)
        if not np.isfinite(moments.covariance + moments.change).all():
            raise Refusal(f"The signal overflows in {expansion}. Lower the degree.")
        sphere = sphering(moments.covariance, least_variance=1)

    delta, weights = solve(sphere, moments)
    delta, weights = np.maximum(delta[:most_outputs], 0), weights[:most_outputs].copy()
    eta = eta_of(delta, signal.length)
    stage = Stage(features, weights, -weights @ moments.mean, len(sphere), delta, eta, delta)
    signs = _first_signs(stage, signal)
    return replace(
        stage,
        weights=weights * signs[:, None],
        offsets=stage.offsets * signs,
        autocorrelation=_autocorrelation(stage, signal),
    )


def _require_room(width: int, what: str, remedy: str) -> None:
    size = 8 * _MATRICES_AT_ONCE * min(width, 10**9) ** 2
    require_memory(size, f"The covariance of {what}", remedy)


def _require_samples(signal: Signal, functions: int) -> None:
    if signal.steps <= functions:
        hint = " Is time the first axis?" * (signal.length < signal.channels)
        raise Refusal(
            f"Too few samples: {signal.length:,} make {signal.steps:,} steps, and with no more "
            f"steps than functions ({functions:,}) any signal at all can be made slow.{hint}"
        )


def _standardisation(signal: Signal) -> Features:
    """Centres each channel and scales it by its range, which cannot underflow as a square can."""
    mean = np.zeros(signal.channels)
    low, high = mean + np.inf, mean - np.inf
    for span in signal.spans():
        block = np.ascontiguousarray(signal.read(span).T)
        low, high = np.minimum(low, block.min(axis=1)), np.maximum(high, block.max(axis=1))
        mean += (block / signal.length).sum(axis=1)
    reach = high / 2 - low / 2
    varies = reach > 2 * np.spacing(np.abs(mean))
    return Features(mean, np.divide(1, reach, out=np.zeros_like(reach), where=varies))


def _first_signs(stage: Stage, signal: Signal) -> Floats:
    """The side on which each output first leaves zero: a rule that no change of basis can move."""
    signs = np.zeros(len(stage.delta))
    for span in signal.spans(512):
        outputs = stage(signal.read(span))
        outputs[np.abs(outputs) < _CLEAR_OF_ZERO] = 0
        first = outputs[(outputs != 0).argmax(axis=0), np.arange(len(signs))]
        signs = np.where(signs, signs, np.sign(first))
        if signs.all():
            break
    return signs


def _autocorrelation(stage: Stage, signal: Signal) -> Floats:
    """The correlation of y(t) with y(t + 1). It follows from Δ and the sequences' end samples."""

    def mean_and_variance_without(indices: Integers) -> tuple[Floats, Floats]:
        parts = np.array_split(indices, len(indices) // 1024 + 1)
        outputs = (stage(signal.rows_at(part)) for part in parts)
        total, squares = sum(np.array([y.sum(axis=0), (y * y).sum(axis=0)]) for y in outputs)  # type: ignore[misc]
        mean = -total / signal.steps
        return mean, (signal.length - squares) / signal.steps - mean**2

    before, variance_before = mean_and_variance_without(signal.ends - 1)
    after, variance_after = mean_and_variance_without(np.r_[0, signal.ends[:-1]])
    covariance = (variance_before + variance_after + (after - before) ** 2 - stage.delta) / 2
    correlation: Floats = covariance / np.sqrt(np.maximum(variance_before * variance_after, 1e-12))
    return correlation.clip(-1, 1)
