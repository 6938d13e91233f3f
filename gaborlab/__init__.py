"""See, and try, how Gabor filters emerge from natural images."""

from typing import TYPE_CHECKING

from gaborlab.analysis import fit_gabors, measure_tuning
from gaborlab.common.refusal import Refusal
from gaborlab.data.patches import sample_patches
from gaborlab.data.sources import load_images
from gaborlab.sfa import SFA
from gaborlab.store import load_run
from gaborlab.training.train import train
from wgsl import ObjectiveError, compile_objective

if TYPE_CHECKING:
    from site_builder.build import build_site

__version__ = "0.2.0"

__all__ = [
    "SFA",
    "ObjectiveError",
    "Refusal",
    "build_site",
    "compile_objective",
    "fit_gabors",
    "load_images",
    "load_run",
    "measure_tuning",
    "sample_patches",
    "train",
]


def __getattr__(name: str) -> object:
    """Only those who build a site should have to load its libraries."""
    if name == "build_site":
        from site_builder.build import build_site

        return build_site
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
