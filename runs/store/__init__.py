"""Analysed runs, and the folders that they are kept in."""

from runs.store.gabor_fits import GaborFits
from runs.store.record import Keep, Record
from runs.store.run import HISTOGRAM_EDGES, Run

__all__ = ["HISTOGRAM_EDGES", "GaborFits", "Keep", "Record", "Run"]
