"""What a physiologist would ask of a model cell: its best stimuli, and its response to gratings."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq

from gaborlab.common.arrays import Floats
from gaborlab.sfa import SFA

ORIENTATIONS = np.arange(0, 180, 5)
"""Of the stripes, in degrees anticlockwise from horizontal."""
FREQUENCIES = np.linspace(0.04, 0.46, 43)
PHASES = np.arange(0, 360, 10)


@dataclass(frozen=True, eq=False)
class Cell:
    """The response ½ xᵀHx + fᵀx, over that to a blank, where x = axes · stimulus."""

    axes: Floats
    linear: Floats
    quadratic: Floats

    def __neg__(self) -> "Cell":
        return Cell(self.axes, -self.linear, -self.quadratic)

    def __call__(self, stimuli: Floats) -> Floats:
        x = stimuli @ self.axes.T
        return np.asarray(((x @ self.quadratic / 2 + self.linear) * x).sum(axis=-1))

    def optimal_stimulus(self, norm: float) -> Floats:
        """(λI − H)⁻¹f, with λ above H's eigenvalues and set to give this norm."""
        values, vectors = np.linalg.eigh(self.quadratic)
        gaps, f = values[-1] - values, self.linear @ vectors
        # With no pull along the top eigenvector, no λ would reach the norm.
        f[-1] = np.copysign(max(abs(f[-1]), 1e-12 * norm * np.abs(values).max()), f[-1])
        bounds = np.log([abs(f[-1]) / norm / 2, 2 * np.linalg.norm(f) / norm])
        above = brentq(lambda log: np.linalg.norm(f / (gaps + np.exp(log))) - norm, *bounds)
        return np.asarray(vectors @ (f / (gaps + np.exp(above))) @ self.axes)


@dataclass(frozen=True, eq=False)
class Tuning:
    """Responses to gratings of the preferred frequency, as shares of the largest."""

    orientation: int
    frequency: float
    by_orientation: Floats
    """At the best phase."""
    by_phase: Floats
    """At the preferred orientation; below zero, a cell is silent."""

    @property
    def modulation(self) -> float:
        """F1/F0: the first harmonic of the response to a drifting grating, over its mean."""
        spectrum = np.abs(np.fft.rfft(self.by_phase))
        return float(2 * spectrum[1] / spectrum[0])


def quadratic_cells(model: SFA, axes: Floats) -> list[Cell]:
    """The outputs of quadratic SFA as quadratic forms, read off its responses."""
    steps = np.eye(len(axes))
    blank, up, down = (model.transform(sign * steps) for sign in (0, 1, -1))
    quadratic = model.transform(steps[:, None] + steps) - up[:, None] - up + blank
    return [Cell(axes, f, h) for f, h in zip((up - down).T / 2, quadratic.T, strict=True)]


def linear_cell(pixel_filter: Floats) -> Cell:
    return Cell(pixel_filter.reshape(1, -1), np.ones(1), np.zeros((1, 1)))


def gratings(size: int, norm: float) -> Floats:
    """Frequency × orientation × (cosine, sine) × pixels, of this root-mean-square norm."""
    rows, columns = np.indices((size, size)).reshape(2, -1) - (size - 1) / 2
    angles = np.radians(ORIENTATIONS)[:, None]
    waves = (
        2 * np.pi * FREQUENCIES[:, None, None] * (columns * np.sin(angles) + rows * np.cos(angles))
    )
    return np.asarray(np.sqrt(2) * norm / size * np.stack([np.cos(waves), np.sin(waves)], axis=2))


def tuning(cell: Cell, pairs: Floats) -> Tuning:
    """`pairs` are the `gratings`."""
    drift = np.column_stack([np.cos(np.radians(PHASES)), np.sin(np.radians(PHASES))])
    # Projected before the phases are made, which is many times less work.
    in_own_space = Cell(np.eye(len(cell.axes)), cell.linear, cell.quadratic)
    responses = in_own_space(drift @ (pairs @ cell.axes.T))
    frequency, orientation, _ = np.unravel_index(responses.argmax(), responses.shape)
    shares = responses[frequency] / responses.max()
    return Tuning(
        int(ORIENTATIONS[orientation]),
        float(FREQUENCIES[frequency]),
        shares.max(axis=1),
        np.maximum(shares[orientation], 0),
    )
