"""See, and try, how Gabor filters emerge from natural images."""

from runs.analysis import fit_gabors
from runs.data.patches import sample_patches
from runs.data.sources import load_images
from runs.estimate import train
from runs.refusal import Refusal
from runs.sfa import SFA
from runs.store import load_run
from site_builder.build import build_site
from wgsl import ObjectiveError, compile_objective

__all__ = [
    "SFA",
    "ObjectiveError",
    "Refusal",
    "build_site",
    "compile_objective",
    "fit_gabors",
    "load_images",
    "load_run",
    "sample_patches",
    "train",
]
