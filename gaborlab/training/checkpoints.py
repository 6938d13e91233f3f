"""When checkpoints are taken, and how their signs are made to carry on."""

import numpy as np

from gaborlab.common.arrays import Floats, Integers

CHECKPOINTS = 100

# A run of unknown length is seen on a grid this fine, and its checkpoints are chosen afterwards.
_CANDIDATE_RATIO = 1.025


def schedule(longest: int, stops_by_itself: bool) -> list[int]:
    """The steps at which a run is looked at."""
    steps: list[int] = (candidates if stops_by_itself else log_spaced)(longest).tolist()
    return steps


def log_spaced(length: int) -> Integers:
    """100 distinct steps from 1 to `length`, or every step of a shorter run."""
    return np.arange(1, length + 1) if length <= CHECKPOINTS else _spread(length)


def candidates(longest: int) -> Integers:
    """Enough steps that, wherever a run ends, 100 of them are close to log-spaced."""
    steps = [1]
    while steps[-1] < longest:
        ratio = _CANDIDATE_RATIO if steps[-1] >= CHECKPOINTS else 1
        steps.append(min(longest, max(steps[-1] + 1, round(steps[-1] * ratio))))
    return np.array(steps)


def choose(steps: Integers) -> Integers:
    """The 100 of these increasing steps that are closest to log-spaced, first and last included."""
    if len(steps) <= CHECKPOINTS:
        return steps
    rank = np.arange(CHECKPOINTS)
    nearest = np.interp(_spread(int(steps[-1])), steps, np.arange(len(steps))).round().astype(int)
    # Where two choices coincide the later one moves on, as far as there is room.
    spare = np.minimum(np.maximum.accumulate(nearest - rank), len(steps) - CHECKPOINTS)
    return steps[spare + rank]


def _spread(length: int) -> Integers:
    steps = [1]
    for left in range(CHECKPOINTS - 1, 0, -1):
        steps.append(max(steps[-1] + 1, round(steps[-1] * (length / steps[-1]) ** (1 / left))))
    return np.array(steps)


def continuing_signs(units: Floats) -> Floats:
    """T × K × 1 signs that turn each unit towards its next form, and leave the last as it is."""
    flips = np.where(np.einsum("tkm,tkm->tk", units[:-1], units[1:]) < 0, -1, 1)
    signs = np.ones(units.shape[:2], units.dtype)
    signs[:-1] = np.cumprod(flips[::-1], axis=0)[::-1]
    return signs[..., None]
