"""See, and try, how Gabor filters emerge from natural images."""

from importlib import import_module
from typing import TYPE_CHECKING

from gaborlab.analysis import fit_gabors, measure_tuning
from gaborlab.common.refusal import Refusal
from gaborlab.data.patches import sample_patches
from gaborlab.data.sources import load_images
from gaborlab.data.spectral import whiten_spectrum
from gaborlab.methods.rule import Rule as Method
from gaborlab.store import load_run
from gaborlab.training.train import train
from wgsl import ObjectiveError, compile_objective

if TYPE_CHECKING:
    from gaborlab.estimator import Estimator
    from gaborlab.sfa.estimator import SFA
    from site_builder.build import build_site

__version__ = "0.2.0"

__all__ = [
    "SFA",
    "Estimator",
    "Method",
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
    "whiten_spectrum",
]

# These bring large libraries with them, which only their users should have to wait for.
_LOADED_WHEN_USED = {
    "Estimator": "gaborlab.estimator",
    "SFA": "gaborlab.sfa.estimator",
    "build_site": "site_builder.build",
}


def __getattr__(name: str) -> object:
    if name not in _LOADED_WHEN_USED:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_LOADED_WHEN_USED[name]), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
