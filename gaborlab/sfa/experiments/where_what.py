"""Patterns cross a row of sensors, and a hierarchy tells where they are from what they are."""

import numpy as np

from gaborlab.common.arrays import Floats
from gaborlab.sfa.experiments.results import Result, rounded
from gaborlab.sfa.experiments.signals import eta, low_pass, standardised
from gaborlab.sfa.hierarchy import Hierarchy

PATTERNS = {"training": 20, "test": 50}
NARROWEST, WIDEST = 15, 30
SEEDS = 12
POSITIONS = np.arange(-75, 75)
"""Of a pattern's centre, from the middle sensor. It moves one sensor a step."""
REACH = 47
"""Beyond this position even the widest pattern touches no sensor."""
SHIFT = 15
"""Responses are compared with a pattern this far left of the middle, and as far right."""


def where_what() -> Result:
    seeds = [_one_seed(seed) for seed in range(SEEDS)]
    network = Hierarchy()
    return seeds[0] | {
        "sensors": network.sensors,
        "clip": network.clip,
        "fields": list(map(list, network.fields)),
        "widths": [NARROWEST, WIDEST],
        "reach": REACH,
        "shift": SHIFT,
        "kinds_by_seed": {part: [seed[part]["kinds"] for seed in seeds] for part in PATTERNS},
    }


def _one_seed(seed: int) -> Result:
    random, network = np.random.default_rng(seed), Hierarchy()
    result: Result = {}
    for part, count in PATTERNS.items():
        widths = random.integers(NARROWEST, WIDEST + 1, count)
        patterns = [low_pass(random, width, 2) for width in widths]
        sensed = np.stack([_crossing(pattern, network.sensors) for pattern in patterns])
        if part == "training":
            network.fit(np.concatenate(sensed))
        layers = list(network.staged_transform(np.concatenate(sensed)))
        responses = layers[-1].reshape(count, len(POSITIONS), -1)
        in_view = responses[:, np.abs(POSITIONS) <= REACH]
        where = in_view.mean(axis=0).var(axis=0) / in_view.var(axis=(0, 1))
        left, right = (standardised(in_view[:, REACH + at]) for at in (-SHIFT, SHIFT))
        what = (left * right).mean(axis=0)
        result["nodes"] = [layer.shape[1] for layer in layers]
        result[part] = {
            "patterns": [rounded(pattern) for pattern in patterns],
            "responses": rounded(in_view.transpose(2, 0, 1)),
            "where": rounded(where, 3),
            "what": rounded(what, 3),
            "kinds": np.select([where > 0.5, what > 0.5], ["where", "what"], "mixed").tolist(),
            "eta_by_layer": rounded([eta(layer[:, :, 0]).mean() / count for layer in layers]),
        }
    return result


def _crossing(pattern: Floats, sensors: int) -> Floats:
    """Positions × sensors."""
    under = np.arange(sensors) - sensors // 2 - POSITIONS[:, None] + len(pattern) // 2
    return np.asarray(np.interp(under, np.arange(len(pattern)), pattern, left=0, right=0))
