"""A plan under construction."""

from dataclasses import dataclass, field
from typing import Any

from wgsl.plans.formulas import SOFTWARE, Formula, K, Size, as_data, ceiling, choose, smaller
from wgsl.plans.kernels import BINDING, OVERRIDE, SOURCES

Stage = dict[str, Any]
"""A dispatch, or stages to repeat."""

LONGEST_UNROLLED = 64

_BINDING_TYPES = {"read": "read-only-storage", "read_write": "storage"}
# An executor that neither steers nor splits leaves those of parameters.wgsl and piece.wgsl zero.
_COMMON_BUFFERS = {"parameters": 256, "first_group": 4, "gauged": 1}


@dataclass
class Plan:
    settings: list[str] = field(default_factory=list)
    sizes: dict[str, Any] = field(default_factory=dict)
    shapes: list[dict[str, float]] = field(default_factory=lambda: [{}])
    """Values for the sizes that only affect speed. The fastest that fits is used."""
    fits: Size = 1
    trial_steps: Size = 0
    """How many steps of each shape to time."""
    longest: Size = 1
    """The most steps that a run can take."""
    buffers: dict[str, Any] = field(default_factory=_COMMON_BUFFERS.copy)
    setup: list[Stage] = field(default_factory=list)
    step: list[Stage] = field(default_factory=list)
    report: list[Stage] = field(default_factory=list)
    readout: list[str] = field(default_factory=list)
    """The buffers that are read back after `report`."""
    gauge: list[Stage] = field(default_factory=list)
    """For batch runs: leaves numbers in `gauged` that add up to the method's `Backend.gauge`."""
    witnesses: list[str] = field(default_factory=list)
    """Buffers whose first word every step overwrites, unless the driver has skipped a kernel."""

    def setting(self, name: str) -> Formula:
        if name not in self.settings:
            self.settings.append(name)
        return Formula(name)

    def size(self, name: str, size: Size) -> Formula:
        """Names a formula, so that the plan holds it once."""
        self.sizes[name] = as_data(size)
        return Formula(name)

    def buffer(self, name: str, words: Size) -> str:
        """A buffer of the run's own, which starts as zeros."""
        self.buffers[name] = as_data(words)
        return name

    def track_progress(self) -> None:
        self.readout.append(self.buffer("progress", 4 + 2 * K))

    def as_data(self) -> dict[str, Any]:
        return {
            name: as_data(value) if isinstance(value, Formula) else value
            for name, value in vars(self).items()
        }


def dispatch(
    kernels: str, groups: tuple[Size, ...], work: Size = 0, /, **arguments: Size | str
) -> Stage:
    """Runs the kernels with these names, joined into one shader.

    `work` counts its multiply-adds, where they can be enough to hold a GPU for long.

    Arguments give each override its value. They also name the buffer for each storage variable,
    unless it has the variable's own name.
    """
    names = kernels.replace("objective", "parameters objective").split()
    source = "".join(SOURCES.get(name, "") for name in names)
    constants = {name: arguments.pop(name) for name, _ in OVERRIDE.findall(source)}
    bindings = [
        [int(number), _BINDING_TYPES[access], arguments.pop(variable, variable)]
        for number, access, variable in BINDING.findall(source)
    ]
    if arguments:
        raise TypeError(f"{kernels} has no {', '.join(arguments)}.")
    return {
        "kernels": names,
        "constants": {name: _formula(value) for name, value in constants.items()},
        "bindings": bindings,
        "groups": [as_data(count) for count in (*groups, 1, 1)[:3]],
        "work": as_data(work),
        # On a software adapter, most kernels would take longer to compile than unrolling saves.
        "unroll": as_data(choose(SOFTWARE, 4, LONGEST_UNROLLED)),
    }


def spread(length: Size) -> tuple[Size]:
    """Workgroups for a kernel whose threads, 64 to a group, stride through `length` items."""
    return (smaller(ceiling(length, 64), 4096),)


def repeat(times: Size, *stages: Stage) -> Stage:
    return {"times": as_data(times), "stages": list(stages)}


def either(condition: Formula, if_true: Stage, if_false: Stage) -> Stage:
    """The stage that does not run is not compiled."""
    return repeat(1, repeat(condition, if_true), repeat(1 - condition, if_false))


def _formula(value: Size | str) -> Any:
    return value if isinstance(value, str) else as_data(value)
