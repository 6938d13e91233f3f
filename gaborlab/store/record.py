"""What is known of a run without opening its tensors."""

from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

FORMAT_VERSION = 1

Keep: TypeAlias = Literal["full", "compact", "final", "metrics"]
"""How much of a run is kept, from most to least."""
Order: TypeAlias = Literal["settle", "discovery"]


@dataclass(frozen=True)
class Record:
    """Plain JSON values only. A number that is undefined, or was not measured, is None."""

    name: str
    method: str
    knobs: dict[str, Any]
    tags: tuple[str, ...] = ()
    images: dict[str, Any] = field(default_factory=dict)
    """The data's name, source, fingerprint, statistics and preprocessing."""
    backend: str = ""
    hardware: str = ""
    seconds: float = 0.0
    shared_with: int = 0
    """How many other runs shared its passes over the data."""
    flops: float = 0.0

    # Analysis fills in the rest.
    keep: Keep = "full"
    order: Order = "settle"
    converged: bool | None = None
    """None for a method that has no stopping rule."""
    diverged_at: int | None = None
    metrics: dict[str, float | None] = field(default_factory=dict)
    """Summaries of the last checkpoint, defined in docs/run-format.md."""
    steps: tuple[int, ...] = ()
    curves: dict[str, list[float | None]] = field(default_factory=dict)
    """One value for each of `steps`."""
    format_version: int = FORMAT_VERSION
