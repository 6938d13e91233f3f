"""Measures of units: their Gabor fits, their directions and their responses."""

from gaborlab.analysis.gabor import fit_gabors
from gaborlab.analysis.gabor_fits import GaborFits
from gaborlab.analysis.tuning import Tuning, measure_tuning

__all__ = ["GaborFits", "Tuning", "fit_gabors", "measure_tuning"]
