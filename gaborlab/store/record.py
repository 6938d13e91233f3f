"""What is known of a run without opening its tensors."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeAlias

FORMAT_VERSION = 1

Keep: TypeAlias = Literal["full", "compact", "final", "metrics"]
"""How much of a run is kept, from most to least."""
Order: TypeAlias = Literal["settle", "discovery", "training"]


@dataclass(frozen=True)
class Record:
    """Plain JSON values only. A number that is undefined, or was not measured, is None."""

    name: str
    method: str
    knobs: dict[str, Any]
    patch_shape: tuple[int, ...] | None
    """Of a sample, and so of a tile. None for samples that are not patches."""
    tags: tuple[str, ...] = ()
    images: dict[str, Any] = field(default_factory=dict)
    """The data's name, source, fingerprint, statistics and preprocessing."""
    backend: str = ""
    hardware: str = ""
    seconds: float = 0.0
    shared_with: int = 0
    """How many other runs shared its passes over the data."""
    flops: float = 0.0
    started_from: str | None = None
    """What gave the first units, where the seed did not."""
    linear: bool = True
    """Whether the filters alone give the responses. It speaks for a method that we lack."""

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

    @property
    def scores(self) -> str:
        """The Gabor fits in a sentence, if there are any."""
        r2, share = self.metrics.get("median_r2"), self.metrics.get("gabor_share")
        chromatic = self.metrics.get("chromatic")
        colours = "" if chromatic is None else f" Chromatic units: {chromatic:,}."
        return "" if r2 is None else f"Median Gabor R² {r2:.2f}; {share:.0%} are Gabors.{colours}"

    def without_path(self) -> "Record":
        """For sharing: where someone keeps their data is their own business."""
        if not self.images.get("source"):
            return self
        return replace(self, images=self.images | {"source": self.images["name"]})
