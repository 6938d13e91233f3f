"""Which methods and knobs the live page offers. Both follow from the methods' plans."""

from dataclasses import replace
from typing import Any

from gaborlab.methods import METHODS, PLANS, Method
from gaborlab.methods.gradient_pursuit import GradientPursuit
from gaborlab.methods.knobs import Knob, knobs_of

OPENING_METHOD = GradientPursuit

# The knobs of the images that the page has, and how they differ there.
_OF_IMAGES: dict[str, dict[str, Any]] = {
    "patch_size": {"low": 8, "live_high": 32, "advice": "The images must be at least as large."},
    "colour": {},
}


def live_methods() -> list[type[Method[Any]]]:
    return sorted((METHODS[name] for name in PLANS), key=lambda kind: kind is not OPENING_METHOD)


def live_knobs(kind: type[Method[Any]]) -> list[Knob]:
    """In the order of the controls: the patch, the sizes, what its plan reads, and the rest."""
    ignored, knobs = kind.ignored_by_plan(), knobs_of(kind)
    read = [knob for knob in knobs if knob.acts_on == "step" and knob.name not in ignored]
    inputs = [knob for knob in knobs if knob.acts_on == "inputs"]
    sizes = [knob for symbol in "NMK" for knob in inputs if knob.symbol == symbol]
    images = [replace(knob, **_OF_IMAGES[knob.name]) for knob in knobs if knob.name in _OF_IMAGES]
    return images + sizes + read + [knob for knob in inputs if knob not in sizes]
