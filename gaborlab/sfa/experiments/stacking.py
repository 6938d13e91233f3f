"""Repeated quadratic SFA on a slow source that hides behind a sine of a fast one."""

import numpy as np

from gaborlab.sfa import SFA
from gaborlab.sfa.experiments.results import Result, rounded
from gaborlab.sfa.experiments.signals import (
    SOURCE_WIDTHS,
    correlations,
    eta,
    hidden_noise,
    standardised,
)

SEEDS, STAGES, OUTPUTS = 12, 6, 3
FOUND = 0.9
_SHOWN, _SHOWN_EVERY = 2048, 4


def stacking() -> Result:
    seeds = [_one_seed(seed) for seed in range(SEEDS)]
    match = np.array([seed["match"] for seed in seeds])
    return {
        "samples": len(hidden_noise(0)[0]),
        "widths": list(SOURCE_WIDTHS),
        "outputs": OUTPUTS,
        "seeds": seeds,
        "found": FOUND,
        "found_count": (match >= FOUND).sum(axis=0).tolist(),
        "median_match": rounded(np.median(match, axis=0), 3),
        "least_match": rounded(match.min(axis=0), 3),
        "most_match": rounded(match.max(axis=0), 3),
    }


def _one_seed(seed: int) -> Result:
    slow, x = hidden_noise(seed)
    model = SFA(OUTPUTS, degree=2, stages=STAGES).fit(x)
    firsts = np.column_stack([outputs[:, 0] for outputs in model.staged_transform(x)])
    # An output's sign is arbitrary; draw it on the source's side.
    firsts *= np.copysign(1, slow @ firsts)
    shown = slice(0, _SHOWN, _SHOWN_EVERY)
    return {
        "source": rounded(slow[shown]),
        "inputs": rounded(standardised(x)[shown].T),
        "firsts": rounded(firsts[shown].T),
        "match": rounded(correlations(slow, firsts), 3),
        "eta": rounded([stage.eta for stage in model.stages_]),
        "source_eta": rounded(eta(slow)),
    }
