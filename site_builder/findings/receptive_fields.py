"""What a physiologist would measure of a run's units, from their responses alone."""

import numpy as np

from gaborlab.analysis import Tuning, fit_gabors, measure_tuning
from gaborlab.analysis.tuning import ORIENTATIONS
from gaborlab.common.arrays import Array, Floats
from gaborlab.data.spectral import PIXEL_VARIANCE
from gaborlab.store import Run

_FREQUENCIES = np.arange(0.05, 0.41, 0.05)
_CONTRAST = (2 * PIXEL_VARIANCE) ** 0.5
"""The amplitude of a grating that varies as much as the training images do."""


def probe(run: Run) -> tuple[Floats, dict[str, Array]]:
    """The receptive fields, and their measures. `nx` and `ny` are of those that are Gabors."""
    assert run.filters is not None
    assert run.basis is not None
    if run.record.method == "sparsenet":
        fields, tuning = _mapped_fields(run), _tuning_by_inference(run)
    else:
        fields = run.filters[run.filters.any(axis=(1, 2))]
        tuning = measure_tuning(fields)
    fits = fit_gabors(fields)
    return fields, {
        "circular_variance": tuning.circular_variance,
        "half_width": tuning.half_width,
        "basis_half_width": measure_tuning(run.basis).half_width,
        "nx": fits.nx[fits.is_gabor],
        "ny": fits.ny[fits.is_gabor],
    }


def _mapped_fields(run: Run) -> Floats:
    """Reverse correlation: a complete set of gratings, each weighted by the response to it."""
    size = run.gabors.size
    spectra = np.fft.fft2(np.eye(size**2).reshape(-1, size, size))
    gratings = (spectra.real - spectra.imag).reshape(size**2, -1) * _CONTRAST / 2**0.5
    return np.asarray(run.transform(gratings).T @ gratings).reshape(-1, size, size)


def _tuning_by_inference(run: Run) -> Tuning:
    """Units compete for each grating, so that their tuning is not that of any filter."""
    rows, columns = np.indices((run.gabors.size,) * 2).reshape(2, -1)
    angles = np.radians(ORIENTATIONS)[:, None]
    across = columns * np.sin(angles) + rows * np.cos(angles)
    waves = 2 * np.pi * _FREQUENCIES[:, None, None] * across
    gratings = _CONTRAST * np.stack([np.cos(waves), np.sin(waves)])
    stimuli = np.vstack([gratings.reshape(-1, len(rows)), np.full(len(rows), _CONTRAST)])
    responses = run.transform(stimuli)
    amplitudes = np.hypot(*responses[:-1].reshape(*gratings.shape[:3], -1)) + 1e-12
    best = amplitudes.max(axis=1).argmax(axis=0)
    curves = amplitudes[best, :, np.arange(len(best))]
    peaks = curves.max(axis=1)
    return Tuning(_FREQUENCIES[best], curves / peaks[:, None], np.abs(responses[-1]) / peaks)
