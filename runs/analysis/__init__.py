"""What a run's units look like, and how they got there."""

from runs.analysis.analysis import analyse
from runs.analysis.gabor import fit_gabors
from runs.store.gabor_fits import GaborFits

__all__ = ["GaborFits", "analyse", "fit_gabors"]
