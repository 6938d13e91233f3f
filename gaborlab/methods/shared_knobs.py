"""The knobs that several methods have, each with a default of its own."""

from gaborlab.methods.contrasts import NAMED
from gaborlab.methods.knobs import knob


def dims_knob(default: int) -> int:
    return knob(
        default,
        "Principal components kept.",
        "M",
        counted=True,
        positive=True,
        acts_on="inputs",
        label="Components M",
        advice="Few give coarse, smooth units. No more than this many can be orthogonal.",
        live_high=256,
    )


def patches_knob(default: int) -> int:
    return knob(
        default,
        "Patches in the training set.",
        "N",
        positive=True,
        acts_on="inputs",
        label="Patches N",
        advice="More of them steady the tails, and cost time.",
        live_high=500_000,
    )


def units_knob(default: int) -> int:
    return knob(default, "Units to learn.", "K", positive=True, acts_on="inputs", live_high=1024)


def steps_knob(default: int, help: str = "Steps in the whole run.") -> int:
    return knob(default, help, "T", positive=True, label="Step budget", live_high=1_000_000)


def batch_knob(default: int) -> int:
    help = "Patches in each step."
    return knob(default, help, "B", positive=True, label="Batch size", live_high=100_000)


def rate_knob(default: float, help: str = "Learning rate.", can_be_auto: bool = False) -> float:
    return knob(
        default,
        help + " With auto it sets itself, whatever the scale of G." * can_be_auto,
        r"\eta",
        counted=True,
        positive=True,
        can_be_auto=can_be_auto,
        advice="Too low is slow; too high never settles.",
        live_high=1e4,
    )


def anneal_knob() -> bool:
    return knob(False, "Let the rate fall evenly to zero, so that it can start far higher.")


def contrast_knob(default: str, role: str = "The contrast", counted: bool = True) -> str:
    help = f"{role}: an expression in u, or one of {', '.join(NAMED)}."
    return knob(default, help, "G", counted=counted, acts_on="objective")
