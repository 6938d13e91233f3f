"""The live page's one table of settings, which drives its controls, its links and its command."""

from typing import Any

from gaborlab.data.pictures import SHORTER_SIDE
from gaborlab.methods import Method, configure
from gaborlab.methods.base import OrthogonalMethod, Role
from gaborlab.methods.deflation import DeflationMethod
from gaborlab.methods.knobs import AUTO, Value
from site_builder.live.links import LINK_DEFAULTS, LINK_VERSION
from site_builder.live.offer import OPENING_METHOD, live_knobs, live_methods
from wgsl.plans.deflation import AUTO_RATE
from wgsl.presets import PRESETS

SIZES = {"patches": 50_000, "dims": 64}
SIZES_WITHOUT_WEBGPU = {"patches": 25_000, "dims": 49}


def settings_table() -> dict[str, Any]:
    return {
        "linkVersion": LINK_VERSION,
        "autoRate": AUTO_RATE,
        "shorterSide": SHORTER_SIDE,
        "sizesWithoutWebGpu": SIZES_WITHOUT_WEBGPU,
        "methods": list(map(_describe, live_methods())),
    }


def _describe(kind: type[Method[Any]]) -> dict[str, Any]:
    given: dict[str, Value] = {key: size for key, size in SIZES.items() if hasattr(kind, key)}
    given |= {knob.name: AUTO for knob in live_knobs(kind) if knob.can_be_auto}
    if kind is OPENING_METHOD:
        given["contrast"] = PRESETS[0].text
    method = configure(kind.name, given)
    # The command line works these out from the other knobs, so a command has to spell them out.
    derived = kind.fitting_defaults({"patch_size": Method.patch_size}, Method.patch_size**2)
    return {
        "name": kind.name,
        "title": kind.title,
        "timeLabel": kind.time_label,
        "role": kind.role.value,
        "contrast": method.objective,
        "startsFrom": kind.starts_from,
        "orthogonal": issubclass(kind, OrthogonalMethod),
        "oneAtATime": issubclass(kind, DeflationMethod),
        "runsOnCpu": kind is OPENING_METHOD,
        "refusesFlat": kind.role is not Role.LOG_PRIOR,
        "canRunAway": kind.role is Role.LOG_PRIOR,
        "countsDirections": kind.role is Role.NONLINEARITY,
        "flipsSigns": kind.role is Role.STATIONARY,
        "linkDefaults": LINK_DEFAULTS.get(kind.name, {}),
        "knobs": [
            {
                "name": knob.name,
                "label": knob.label or knob.name.replace("_", " ").capitalize(),
                "help": f"{knob.help} {knob.advice}".strip(),
                "type": type(knob.default).__name__,
                "default": getattr(method, knob.name),
                "commandDefault": None if knob.name in derived else knob.default,
                "low": knob.low,
                "high": knob.live_high or knob.high,
                "positive": knob.positive,
                "canBeAuto": knob.can_be_auto,
            }
            for knob in live_knobs(kind)
        ],
    }
