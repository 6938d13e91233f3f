"""Measures of units: their Gabor fits, their directions and their responses."""

from gaborlab.analysis.gabor import fit_gabors
from gaborlab.analysis.gabor_fits import GaborFits

__all__ = ["GaborFits", "fit_gabors"]
