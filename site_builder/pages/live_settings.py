"""The live demo's one table of settings, which drives its controls, its links and its command.

Names, defaults, ranges and help are the batch methods' knobs. This adds only what a page needs.
"""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any
from urllib.parse import quote, urlencode

from runs.data.pictures import SHORTER_SIDE
from runs.knobs import Knob, Value, knobs_of, spell
from runs.methods import METHODS, Method, configure
from runs.methods.agf import Agf
from runs.methods.base import OrthogonalMethod
from runs.methods.deflation import DeflationMethod
from runs.methods.gradient_pursuit import GradientPursuit
from wgsl.presets import PRESETS

LINK_VERSION = 1

ROLES = {
    "gradient-pursuit": "the contrast to maximise",
    "pursuit": "the contrast, of either sign",
    "fastica": "the contrast, of either sign",
    "hebbian": "the contrast to maximise",
    "infomax": "the log prior of each source",
    "agf": "the neurons' nonlinearity σ",
    "sparsenet": "the log prior of each coefficient",
}
"""What the typed expression is to each method that can run live, in the order of the menu."""

SIZES = {"patches": 50_000, "dims": 64}
SIZES_WITHOUT_WEBGPU = {"patches": 25_000, "dims": 49}

_FIXED_POINT_METHODS = ("pursuit", "fastica")
_BATCH_ONLY = (
    *("patch_size", "orientation", "deflate", "sequential", "interval", "anneal"),
    *("prior_weight", "homeostasis", "variance_goal", "variance_rate", "gain_rate"),
)
_TYPED = ("contrast", "nonlinearity", "alpha")

# What a tab can be expected to hold, or to make sense of.
# An adapter's own limits are checked when a run starts.
_MOST = {
    "patches": 500_000,
    "dims": Method.patch_size**2,
    "units": 1024,
    "steps": 1_000_000,
    "batch": 100_000,
    "inference_steps": 2000,
    **dict.fromkeys(("rate", "noise_variance", "beta", "sigma"), 10_000),
}

_LABELS = {
    "patches": "Patches N",
    "dims": "Components M",
    "units": "Units",
    "rate": "Rate",
    "steps": "Step budget",
    "tolerance": "Tolerance",
    "batch": "Batch size",
    "floor": "Eigenvalue floor",
    "whiten": "Whiten",
    "seed": "Seed",
}
"""In the order of the controls. Other knobs come after these, under their own names."""

_ADVICE = {
    "patches": "More of them steady the tails, and cost time.",
    "dims": "Few give coarse, smooth units. No more than this many can be orthogonal.",
    "rate": "Too low is slow; too high never settles.",
    "floor": "It stops nearly empty directions being blown up. At 0.01 it is a low-pass filter.",
    "whiten": "Off is raw: one common scale, plots in u/σ, and σ reported for each unit.",
}


def settings_table() -> dict[str, Any]:
    return {
        "linkVersion": LINK_VERSION,
        "patchSize": Method.patch_size,
        "shorterSide": SHORTER_SIDE,
        "sizesWithoutWebGpu": SIZES_WITHOUT_WEBGPU,
        "methods": [_describe(name) for name in ROLES],
    }


def live_link(method: str, knobs: Mapping[str, Value], images: str) -> str | None:
    """The address, from the site's root, that opens the demo with a batch run's settings.

    None if the demo cannot make that run.
    """
    if method not in ROLES:
        return None
    kind = METHODS[method]
    run = configure(method, knobs)
    values: dict[str, Any] = asdict(run) | {"contrast": _expression(run)}
    if any(values[name] != getattr(kind, name) for name in _BATCH_ONLY if name in values):
        return None
    if any(values[name] > most for name, most in _MOST.items() if name in values):
        return None
    names = ["contrast", *(knob.name for knob in _live_knobs(kind))]
    head = {"v": LINK_VERSION, "method": method, "images": images}
    fields = head | {name: spell(values[name]) for name in names}
    return f"02-live/#{urlencode(fields, quote_via=quote)}"


def _describe(name: str) -> dict[str, Any]:
    kind = METHODS[name]
    given: dict[str, Value] = {key: size for key, size in SIZES.items() if hasattr(kind, key)}
    if kind is GradientPursuit:
        given |= {"contrast": PRESETS[0].text, "rate": PRESETS[0].rate}
    method = configure(name, given)
    # The command line works these out from the other knobs, so a command has to spell them out.
    derived = kind.fitting_defaults({}, Method.patch_size**2)
    return {
        "name": name,
        "title": kind.title,
        "timeLabel": kind.time_label,
        "role": ROLES[name],
        "contrast": _expression(method),
        "orthogonal": issubclass(kind, OrthogonalMethod),
        "oneAtATime": issubclass(kind, DeflationMethod),
        "runsOnCpu": kind is GradientPursuit,
        "refusesFlat": issubclass(kind, OrthogonalMethod | Agf),
        "countsDirections": kind is Agf,
        "flipsSigns": name in _FIXED_POINT_METHODS,
        "knobs": [
            {
                "name": knob.name,
                "label": _LABELS.get(knob.name, knob.name.replace("_", " ").capitalize()),
                "help": f"{knob.help} {_ADVICE.get(knob.name, '')}".strip(),
                "type": type(knob.default).__name__,
                "default": getattr(method, knob.name),
                "commandDefault": None if knob.name in derived else knob.default,
                "low": knob.low,
                "high": _MOST.get(knob.name, knob.high),
                "positive": knob.positive,
            }
            for knob in _live_knobs(kind)
        ],
    }


def _live_knobs(kind: type[Method[Any]]) -> list[Knob]:
    places = {name: place for place, name in enumerate(_LABELS)}
    knobs = [knob for knob in knobs_of(kind) if knob.name not in _BATCH_ONLY + _TYPED]
    return sorted(knobs, key=lambda knob: places.get(knob.name, len(places)))


def _expression(method: Method[Any]) -> str:
    return method.sigma if isinstance(method, Agf) else method.contrast
