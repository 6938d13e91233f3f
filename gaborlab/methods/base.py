"""What every method is: frozen knobs, a start, and a pure step over an array namespace."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum
from typing import Any, ClassVar, Generic, Literal, NamedTuple, TypeVar

import numpy as np

from gaborlab.backends import Backend, Snapshot
from gaborlab.common.arrays import Array
from gaborlab.common.random import Stream, integers, random_directions
from gaborlab.common.refusal import Refusal
from gaborlab.data.controls import CONTROLS
from gaborlab.data.whitening import DEFAULT_FLOOR
from gaborlab.methods.contrasts import NAMED
from gaborlab.methods.knobs import AUTO, Value, knob, knobs_of
from gaborlab.methods.shared_knobs import contrast_knob, dims_knob, patches_knob, units_knob
from wgsl import compile_objective
from wgsl.plans import Plan

State = TypeVar("State")


class Role(Enum):
    """What its objective is to a method."""

    MAXIMISED = "the contrast to maximise"
    STATIONARY = "the contrast, of either sign"
    LOG_PRIOR = "the log prior of each unit's response"
    NONLINEARITY = "the neurons' nonlinearity σ"


class View(NamedTuple):
    """What is kept of a state at a checkpoint."""

    units: Array
    curves: dict[str, Array]
    filters: Array | None = None


class Summary(NamedTuple):
    """What is kept of the last state only."""

    per_unit: dict[str, Array]
    outputs: Array | None = None


@dataclass(frozen=True, kw_only=True)
class Method(ABC, Generic[State]):
    name: ClassVar[str]
    title: ClassVar[str]
    time_label: ClassVar[str]
    role: ClassVar[Role] = Role.MAXIMISED
    starts_from: ClassVar[Literal["random", "identity"]] = "random"
    plan: ClassVar[Plan | None] = None
    """The same step for WebGPU. A subclass does not inherit it, since its step may differ."""
    order: ClassVar[Literal["settle", "discovery"]] = "settle"
    """Units are shown in the order in which they "settle", or in that of "discovery"."""
    stackable: ClassVar[tuple[str, ...]] = ()
    """Runs that differ in these knobs alone gain from advancing together on a GPU."""
    reads_more_than_it_computes: ClassVar[bool] = False
    """Then a GPU holds the data in 16 bits, which is all that its products would use."""
    is_fused: ClassVar[bool] = False
    """Whether its work is in `Backend.response_means`, which reads 16 bits too."""
    has_many_small_products: ClassVar[bool] = False
    """Then it pays to let the GPU's compiler search for kernels."""
    keeps_histograms: ClassVar[bool] = False
    encoding_knobs: ClassVar[tuple[str, ...]] = ()
    """Those that may be set anew when a trained model encodes."""

    contrast: str = contrast_knob(NAMED["logcosh"])
    seed: int = knob(0, "Chooses the patches and the start.", acts_on="inputs")
    patch_size: int = knob(16, "Side of a patch, in pixels.", low=2, high=64, acts_on="images")
    colour: bool = knob(False, "Keeps red, green and blue: 3 values a pixel.", acts_on="images")
    orientation: str = knob(
        "upright",
        "Turns the images by 90°, or swaps their axes, before sampling.",
        choices=("upright", "rotated", "transposed"),
        acts_on="images",
    )
    control: str = knob(
        "none",
        "Scrambles the images' phases, or puts white noise in their place.",
        choices=CONTROLS,
        acts_on="images",
    )
    held_out_images: int = knob(0, "Images to test on, and not train on.", acts_on="images")

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.plan = vars(cls).get("plan")

    @classmethod
    def ignored_by_plan(cls) -> list[str]:
        """The knobs that only the Python step reads. The plan is that step at their defaults."""
        read = cls.plan.settings if cls.plan else []
        return [k.name for k in knobs_of(cls) if k.acts_on == "step" and k.name not in read]

    @property
    def beyond_plan(self) -> list[str]:
        """The knobs whose values keep this run off WebGPU."""
        kind = type(self)
        return [k for k in self.ignored_by_plan() if getattr(self, k) != getattr(kind, k)]

    @property
    def plan_settings(self) -> dict[str, float]:
        """To a plan, a knob that sets itself is 0."""
        values = {name: getattr(self, name) for name in (self.plan.settings if self.plan else ())}
        return {name: 0 if value == AUTO else value for name, value in values.items()}

    @property
    def objective(self) -> str:
        """The expression in u that has the method's `role`."""
        return self.contrast

    @property
    def patch_shape(self) -> tuple[int, ...]:
        """Of the patches that are cut from images."""
        return shape_of_patch(self.patch_size, self.colour)

    @property
    def patch_values(self) -> int:
        return math.prod(self.patch_shape)

    def encode(self, backend: Backend, z: Array, w: Array) -> Array:
        """The N × K responses of units with filters w to N samples in the method's space."""
        u = z @ w.T
        return backend.evaluate(self.objective, u, 0)[0] if self.role is Role.NONLINEARITY else u

    @classmethod
    def is_linear(cls) -> bool:
        return cls.encode is Method.encode and cls.role is not Role.NONLINEARITY

    def first_units(self, features: int) -> Array:
        """The rows from which every backend starts."""
        count = self.shape[0]
        if self.starts_from == "identity":
            return np.eye(count, features, dtype=np.float32)
        return random_directions(self.seed, count, features)

    @classmethod
    def fitting_defaults(cls, given: Mapping[str, Any], features: int) -> dict[str, Value]:
        """Defaults that follow from the knobs that were given, or from the size of a sample."""
        return {}

    def check(self, features: int) -> None:
        """Refuses knobs that are each in range but do not go together."""

    @abstractmethod
    def start(self, data: Any, units: Array) -> State:
        """The state that has these units, in NumPy arrays of 32 bits."""

    def resume(self, data: Any, snapshot: Snapshot) -> State:
        """The state that a plan has reached, for `view` and `summary` to measure."""
        return self.start(data, snapshot.filters)

    @abstractmethod
    def step(self, backend: Backend, data: Any, state: State, time: Array) -> State:
        """The next state. `time` counts the steps already taken."""

    def is_due(self, backend: Backend, state: State, time: Array) -> Array | None:
        """Whether an `interlude` follows the step that ended at `time`. None if one never does."""
        return None

    def interlude(self, backend: Backend, data: Any, state: State, time: Array) -> State:
        """Rare work, such as solving a system. Inside `step`, it would slow a GPU at every step."""
        return state

    def is_moving(self, state: State) -> Array:
        """Once it is not, the remaining steps are counted but not taken."""
        return True

    @abstractmethod
    def view(self, backend: Backend, data: Any, state: State) -> View: ...

    def summary(self, backend: Backend, data: Any, state: State) -> Summary:
        return Summary({})

    def held_out_scores(
        self, backend: Backend, held_out: Callable[[], Array], units: Array
    ) -> dict[str, Array]:
        """Measures of each unit on patches that it was not trained on, which `held_out` draws."""
        return {}

    @property
    def working_floats(self) -> int:
        """Roughly the most numbers that a step holds, beside its data."""
        return 0

    @property
    @abstractmethod
    def shape(self) -> tuple[int, int]:
        """The number of units, and the most coordinates that each has."""

    @property
    @abstractmethod
    def longest(self) -> int:
        """The most steps that the run can take."""

    def share_done(self, state: State) -> Array | None:
        """From 0 to 1, for a method that stops by itself; None for one that takes every step."""
        return None

    def is_at_rest(self, before: Array, after: Array) -> bool:
        """Whether the units of two checkpoints show that more steps would change only rounding."""
        return False

    @abstractmethod
    def flops(self, steps: int) -> float:
        """The arithmetic in the matrix products of so many steps."""


@dataclass(frozen=True, kw_only=True)
class PcaMethod(Method[State]):
    """A method whose data are z: a fixed set of patches, in their top principal components."""

    dims: int = dims_knob(192)
    patches: int = patches_knob(100_000)
    floor: float = knob(
        DEFAULT_FLOOR,
        "Variances below this share of the largest are raised to it before whitening.",
        r"\varepsilon",
        high=1,
        acts_on="inputs",
        label="Eigenvalue floor",
        advice="It stops nearly empty directions being blown up. At 0.01 it is a low-pass filter.",
    )
    whiten: bool = knob(
        True,
        "Scale each component to unit variance, or else keep their ratios.",
        acts_on="inputs",
        advice="Off is raw: one common scale, plots in u/σ, and σ reported for each unit.",
    )

    @classmethod
    def fitting_defaults(cls, given: Mapping[str, Any], features: int) -> dict[str, Value]:
        # The finest quarter of a patch's components is mostly noise. In other samples, a faint
        # direction may be all that tells two sources apart.
        if "patch_size" not in given:
            return {"dims": features, "floor": 0.0}
        return {"dims": min(cls.dims, features * 3 // 4)}

    def check(self, features: int) -> None:
        if self.dims > features:
            raise Refusal(f"dims is {self.dims}, but a sample has only {features} values.")
        if self.patches <= self.dims:
            raise Refusal(f"{self.patches} patches are too few for {self.dims} dims; use more.")

    def refuse_if_flat(self, expression: str) -> None:
        if self.whiten and compile_objective(expression).is_flat:
            raise Refusal(
                f"{expression} has the same mean in every direction of whitened data, so there is "
                "nothing to climb. Use another contrast, or set whiten=false."
            )

    def minibatch(self, backend: Backend, z: Array, size: int, time: Array) -> Array:
        counters = batch_counters(backend, size, time)
        return z.take(integers(self.seed, Stream.BATCHES, counters, len(z), backend.xp), axis=0)


@dataclass(frozen=True, kw_only=True)
class OrthogonalMethod(PcaMethod[State]):
    """A method that maximises a contrast over orthonormal units."""

    units: int = units_knob(192)

    @classmethod
    def fitting_defaults(cls, given: Mapping[str, Any], features: int) -> dict[str, Value]:
        defaults = super().fitting_defaults(given, features)
        return defaults | {"units": given.get("dims", defaults["dims"])}

    def check(self, features: int) -> None:
        super().check(features)
        self.refuse_if_flat(self.contrast)
        if self.units > self.dims:
            raise Refusal(f"units is {self.units}, but only {self.dims} (dims) can be orthogonal.")

    @property
    def shape(self) -> tuple[int, int]:
        return self.units, self.dims


def shape_of_patch(side: int, colour: bool) -> tuple[int, ...]:
    return (side, side, 3) if colour else (side, side)


def batch_counters(backend: Backend, size: int, time: Array) -> Array:
    """Step t draws the numbers from t·size up to (t + 1)·size, modulo 2³²."""
    return backend.xp.full(size, time, dtype=backend.xp.uint32) * size + backend.xp.arange(
        size, dtype="uint32"
    )


def mean_contrast(backend: Backend, expression: str, z: Array, units: Array) -> Array:
    """E[G(w·z)] for each unit."""
    return backend.patch_mean(
        lambda z: (backend.evaluate(expression, z @ units.T, 0)[0].sum(axis=0),), z
    )[0]


def annealed(backend: Backend, rate: float, time: Array, steps: int) -> Array:
    return rate * (1 - backend.xp.float32(time) / steps)
