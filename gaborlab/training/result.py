"""What training leaves behind, before analysis."""

from dataclasses import dataclass, field

from gaborlab.common.arrays import Array, Floats, Integers


@dataclass(frozen=True, eq=False)
class Training:
    """T checkpoints of K units, in the M coordinates that the method worked in."""

    steps: Integers
    """T increasing times; the last is the length of the run."""
    units: Floats
    """T × K × M basis functions, with signs that carry on. A unit not yet begun is zero."""
    filters: Floats | None = None
    """T × K × M, where a unit's filter is not the vector in `units`."""
    outputs: Floats | None = None
    """K × M final output vectors of the methods that reconstruct."""
    curves: dict[str, Floats] = field(default_factory=dict)
    """The method's own measures, T values each."""
    per_unit: dict[str, Array] = field(default_factory=dict)
    """The method's own final measures, K values each."""
    converged: bool | None = None
    """Whether every unit has converged; None for a method that has no test of it."""
    diverged_at: int | None = None
    """The step at which a value stopped being finite. The checkpoints end before it."""
    seconds: float = 0.0
    backend: str = ""
    hardware: str = ""


def caveat(diverged_at: int | None, per_unit: dict[str, Array]) -> str | None:
    """What a user must be told of a run that did not end as it should."""
    if diverged_at is not None:
        return f"diverged at step {diverged_at:,}; the result is the step before. Try a lower rate."
    converged = per_unit.get("converged")
    if converged is None or converged.all():
        return None
    units = f"{len(converged) - int(converged.sum())} of {len(converged)} units"
    if "iterations" in per_unit:
        return f"{units} ran out of steps before they converged."
    return f"{units} have not converged. They need more steps, or knobs that suit the data."
