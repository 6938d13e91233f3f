"""From a stored record back to the knobs, and the command, that train its run again."""

import math
import shlex
from dataclasses import asdict, replace
from typing import Any

from gaborlab.common.refusal import Refusal
from gaborlab.methods import METHODS, Method
from gaborlab.methods.knobs import idle_knobs, spell
from gaborlab.store import Record


def with_every_knob(record: Record) -> Record:
    """A knob that is newer than the run had its default, and one that was idle may as well have."""
    if record.method not in METHODS:
        raise Refusal(f"{record.name} is a run of {record.method!r}, which this gaborlab lacks.")
    defaults = vars(METHODS[record.method]())
    if unknown := record.knobs.keys() - defaults.keys():
        raise Refusal(f"{record.name} has a knob {min(unknown)!r}, which this gaborlab lacks.")
    knobs = defaults | record.knobs
    idle = {knob.name: knob.default for knob in idle_knobs(METHODS[record.method], knobs)}
    return replace(record, knobs=knobs | idle)


def differences(record: Record, method: Method[Any], fingerprint: str) -> list[str]:
    """What tells a stored run from one of this method, on the data with this fingerprint."""
    if record.method != method.name:
        return ["method"]
    stored = {"images": record.images["fingerprint"], "start": record.started_from}
    stored |= with_every_knob(record).knobs
    wanted = {"images": fingerprint, "start": None, **asdict(method)}
    return [name for name in wanted if stored[name] != wanted[name]]


def command_for(record: Record) -> str | None:
    """The shell command that trains a run again, if any does. It sets only the knobs it must."""
    if record.method not in METHODS or record.started_from or not record.images["source"]:
        return None
    kind, knobs = METHODS[record.method], record.knobs
    defaults, option = asdict(kind()), "--images"
    if features := record.images.get("features"):
        # Defaults that follow from the samples are not known here, so those knobs are all set.
        fitted = [*kind.fitting_defaults({}, features), "patches"]
        defaults |= dict.fromkeys(fitted) | {"patch_size": knobs.get("patch_size")}
        option = "--samples"
    else:
        defaults |= kind.fitting_defaults(knobs, math.prod(record.patch_shape or ()))
    words = ["gaborlab", "run", record.method, option, record.images["source"]]
    for name, value in knobs.items():
        if value != defaults[name]:
            words += ["--set", f"{name}={spell(value)}"]
    return shlex.join([*words, "--out", record.name])
