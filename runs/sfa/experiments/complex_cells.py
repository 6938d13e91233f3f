"""Quadratic SFA on a window that wanders over natural images, after Berkes and Wiskott."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from scipy.ndimage import map_coordinates

from runs.analysis import fit_gabors
from runs.arrays import Floats
from runs.data.image_set import ImageSet
from runs.data.whitening import principal_components
from runs.refusal import Refusal
from runs.sfa import SFA
from runs.sfa.experiments.cell_probes import (
    ORIENTATIONS,
    PHASES,
    Cell,
    Tuning,
    gratings,
    linear_cell,
    quadratic_cells,
    tuning,
)
from runs.sfa.experiments.results import Result, rounded
from runs.sfa.polynomial import count_monomials
from runs.store import Run
from runs.store.gabor_fits import GABOR_R2

SEQUENCES, FRAMES, SIZE, DIMS, UNITS, SEEDS = 1000, 100, 16, 50, 48, 5
SHIFT, TURN, ZOOM = 1.0, 0.06, 0.02
"""Standard deviations of a frame's change: pixels along each axis, radians, and log scale."""


@dataclass(frozen=True, eq=False)
class Population:
    """The slowest cells of one run."""

    cells: list[Cell]
    delta: Floats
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
        "walk": {"shift": SHIFT, "turn": TURN, "zoom": ZOOM},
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
        "gabors": int((shown.measures["r2"] > GABOR_R2).sum()),
        "medians": [population.medians for population in populations],
        "fastica": {
            "name": fastica.name,
            "nearest": list(map(_describe, nearest)),
            "modulation": rounded([each.modulation for each in simple], 3),
            "median_modulation": float(np.median([each.modulation for each in simple])),
            "median_r2": float(np.median(fastica.r2)),
        },
    }


def learn_cells(images: ImageSet, seed: int) -> Population:
    frames = wandering_windows(images, SEQUENCES, seed).reshape(-1, SIZE**2)
    components = principal_components(frames)
    frames -= components.mean
    axes, norm = components.axes[:DIMS], float(np.linalg.norm(frames, axis=1).mean())
    model = SFA(UNITS, degree=2).fit((frames @ axes.T).reshape(SEQUENCES, FRAMES, DIMS))
    # An output's sign is arbitrary. Take the one that makes excitation the stronger effect.
    cells = [
        max(cell, -cell, key=lambda signed: float(signed(signed.optimal_stimulus(norm))))
        for cell in quadratic_cells(model, axes)
    ]
    return Population(cells, model.delta_, norm)


def wandering_windows(images: ImageSet, count: int, seed: int) -> Floats:
    """`count` × frames × pixels. A walk that would cross an image's border is drawn again."""
    random = np.random.default_rng(seed)
    rows, columns = np.indices((SIZE, SIZE)).reshape(2, -1) - (SIZE - 1) / 2
    sequences: list[Floats] = []
    while len(sequences) < count:
        image = images.images[int(random.integers(len(images.images)))]
        walk = random.normal(0, (SHIFT, SHIFT, TURN, ZOOM), (FRAMES, 4)).cumsum(axis=0)
        walk[:, :3] += random.uniform(0, (*image.shape, 2 * np.pi))
        down, across, turn, zoom = walk.T[:, :, None]
        # As complex numbers, the window's points turn and zoom by one product.
        points = across + 1j * down + np.exp(zoom + 1j * turn) * (columns + 1j * rows)
        places = np.stack([points.imag, points.real])
        last = np.array(image.shape) - 1 - images.border
        if places.min() >= images.border and (places.max(axis=(1, 2)) <= last).all():
            sequences.append(map_coordinates(image, places, order=1))
    return np.stack(sequences)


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
