"""From a stored record back to the knobs, and the command, that train its run again."""

import shlex
from dataclasses import asdict, replace

from gaborlab.common.refusal import Refusal
from gaborlab.methods import METHODS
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


def command_for(record: Record) -> str:
    """The shell command that trains a run again. It sets only the knobs that it must."""
    kind, knobs = METHODS[record.method], record.knobs
    defaults = asdict(kind()) | kind.fitting_defaults(knobs, knobs["patch_size"] ** 2)
    words = ["gaborlab", "run", record.method, "--images", record.images["source"]]
    for name, value in knobs.items():
        if value != defaults[name]:
            words += ["--set", f"{name}={spell(value)}"]
    return shlex.join([*words, "--out", record.name])
