"""Quadratic SFA on a window that wanders over natural images, after Berkes and Wiskott."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from gaborlab.analysis import fit_gabors
from gaborlab.common.arrays import Floats
from gaborlab.common.refusal import Refusal
from gaborlab.data.image_set import ImageSet
from gaborlab.data.whitening import Space, principal_components
from gaborlab.sfa import SFA
from gaborlab.sfa.experiments.cell_probes import (
    ORIENTATIONS,
    PHASES,
    Cell,
    Tuning,
    gratings,
    linear_cell,
    quadratic_cells,
    tuning,
)
from gaborlab.sfa.experiments.results import Result, rounded
from gaborlab.sfa.experiments.signals import delta
from gaborlab.sfa.experiments.walks import (
    FRAMES,
    SCALES,
    SHIFT,
    SIZE,
    TURN,
    ZOOM,
    wandering_windows,
)
from gaborlab.sfa.polynomial import count_monomials
from gaborlab.store import Run

DIMS, UNITS, SEEDS = 50, 48, 5
SEQUENCES = 10_000
"""Enough that the cells' Δ is only about 4% higher on new walks."""
FEW_SEQUENCES = 1000
"""Too few, for comparison: a walk's frames overlap, so it counts for much less than its length."""
UNSEEN = 2000


@dataclass(frozen=True, eq=False)
class Population:
    """The slowest cells of one run."""

    cells: list[Cell]
    delta: Floats
    unseen_delta: Floats
    """On walks that the cells were not trained on."""
    norm: float
    """Of every stimulus: the mean norm of a centred training frame."""

    @cached_property
    def excitatory(self) -> Floats:
        return np.array([cell.optimal_stimulus(self.norm) for cell in self.cells])

    @cached_property
    def tunings(self) -> list[Tuning]:
        pairs = gratings(SIZE, self.norm)
        return [tuning(cell, pairs) for cell in self.cells]

    @cached_property
    def measures(self) -> dict[str, Floats]:
        spectra = [(np.linalg.eigh(cell.quadratic), cell.axes) for cell in self.cells]
        return {
            "r2": _gabor_r2(self.excitatory),
            "eigenvector_r2": _gabor_r2(np.array([v[:, -1] @ axes for (_, v), axes in spectra])),
            "pairing": np.array([values[-2] / values[-1] for (values, _), _ in spectra]),
            "modulation": np.array([each.modulation for each in self.tunings]),
            "overfit": self.unseen_delta / self.delta,
        }

    @property
    def medians(self) -> dict[str, float]:
        return {name: float(np.median(values)) for name, values in self.measures.items()}


def complex_cells(images: ImageSet, fastica: Run) -> Result:
    populations = [learn_cells(images, seed) for seed in range(SEEDS)]
    shown = populations[0]
    inhibitory = np.array([(-cell).optimal_stimulus(shown.norm) for cell in shown.cells])
    if fastica.filters is None or fastica.filters.shape[1:] != (SIZE, SIZE):
        raise Refusal(f"{fastica.name} has no filters of {SIZE} × {SIZE} to compare with.")
    pairs = gratings(SIZE, shown.norm)
    simple = [tuning(linear_cell(each), pairs) for each in fastica.filters]
    clearest = [
        simple[unit] for unit in np.argsort(-_gabor_r2(fastica.filters))[: len(simple) // 2]
    ]
    nearest = [min(clearest, key=partial(_distance, own)) for own in shown.tunings]
    return {
        "sequences": SEQUENCES,
        "frames": FRAMES,
        "walk": {"shift": SHIFT, "turn": TURN, "zoom": ZOOM, "scales": SCALES},
        "size": SIZE,
        "dims": DIMS,
        "functions": count_monomials(DIMS, 2),
        "excitatory": _tiles(shown.excitatory),
        "inhibitory": _tiles(inhibitory),
        "orientations": ORIENTATIONS.tolist(),
        "phases": PHASES.tolist(),
        "tunings": list(map(_describe, shown.tunings)),
        "delta": rounded(shown.delta, 3),
        "measures": {name: rounded(values, 3) for name, values in shown.measures.items()},
        "gabors": int(fit_gabors(shown.excitatory.reshape(-1, SIZE, SIZE)).is_gabor.sum()),
        "medians": [population.medians for population in populations],
        "few": {
            "sequences": FEW_SEQUENCES,
            "medians": [learn_cells(images, seed, FEW_SEQUENCES).medians for seed in range(SEEDS)],
        },
        "fastica": {
            "name": fastica.name,
            "nearest": list(map(_describe, nearest)),
            "modulation": rounded([each.modulation for each in simple], 3),
            "median_modulation": float(np.median([each.modulation for each in simple])),
            "median_r2": float(np.median(fastica.r2)),
        },
    }


def learn_cells(images: ImageSet, seed: int, sequences: int = SEQUENCES) -> Population:
    random = np.random.default_rng(seed)
    walks = wandering_windows(images, sequences, random)
    components = principal_components(walks.reshape(-1, SIZE**2))
    space = Space(components.mean, components.axes[:DIMS], np.ones(DIMS))

    def reduced(walks: Floats) -> Floats:
        return space.project(walks.reshape(-1, SIZE**2)).reshape(-1, FRAMES, DIMS)

    norm = float(np.mean([np.linalg.norm(walk - space.mean, axis=1) for walk in walks]))
    model = SFA(UNITS, degree=2).fit(reduced(walks))
    # An output's sign is arbitrary. Take the one that makes excitation the stronger effect.
    cells = [
        max(cell, -cell, key=lambda signed: float(signed(signed.optimal_stimulus(norm))))
        for cell in quadratic_cells(model, space.axes)
    ]
    unseen = np.asarray(model.transform(reduced(wandering_windows(images, UNSEEN, random))))
    return Population(cells, model.delta_, delta(unseen), norm)


def _gabor_r2(stimuli: Floats) -> Floats:
    return fit_gabors(stimuli.reshape(-1, SIZE, SIZE)).r2


def _tiles(stimuli: Floats) -> Any:
    return rounded((stimuli / np.abs(stimuli).max(axis=1, keepdims=True)).ravel())


def _distance(first: Tuning, second: Tuning) -> tuple[int, float]:
    """Between preferred gratings: in orientation and then, to break ties, in frequency."""
    turn = abs(first.orientation - second.orientation)
    return min(turn, 180 - turn), abs(first.frequency - second.frequency)


def _describe(measured: Tuning) -> Result:
    return {
        "orientation": measured.orientation,
        "frequency": round(measured.frequency, 2),
        "by_orientation": rounded(measured.by_orientation, 3),
        "by_phase": rounded(measured.by_phase, 3),
    }
