"""From a stored record back to the knobs, and the command, that train its run again."""

import shlex
from dataclasses import asdict, replace

from gaborlab.common.refusal import Refusal
from gaborlab.methods import METHODS
from gaborlab.methods.knobs import spell
from gaborlab.store import Record


def with_every_knob(record: Record) -> Record:
    """A knob that is newer than the run had its default."""
    if record.method not in METHODS:
        raise Refusal(f"{record.name} is a run of {record.method!r}, which this gaborlab lacks.")
    defaults = vars(METHODS[record.method]())
    if unknown := record.knobs.keys() - defaults.keys():
        raise Refusal(f"{record.name} has a knob {min(unknown)!r}, which this gaborlab lacks.")
    return replace(record, knobs=defaults | record.knobs)


def command_for(record: Record) -> str:
    """The shell command that trains a run again. It sets only the knobs that it must."""
    kind, knobs = METHODS[record.method], record.knobs
    defaults = asdict(kind()) | kind.fitting_defaults(knobs, knobs["patch_size"] ** 2)
    words = ["gaborlab", "run", record.method, "--images", record.images["source"]]
    for name, value in knobs.items():
        if value != defaults[name]:
            words += ["--set", f"{name}={spell(value)}"]
    return shlex.join([*words, "--out", record.name])
