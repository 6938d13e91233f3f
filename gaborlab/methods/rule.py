"""The base of a user's own learning rule, which is public as `gaborlab.Method`."""

import dataclasses
import inspect
from dataclasses import dataclass
from typing import Any, dataclass_transform

from gaborlab.backends import Backend
from gaborlab.common.arrays import Array
from gaborlab.common.refusal import Refusal
from gaborlab.methods.base import PcaMethod, View
from gaborlab.methods.knobs import Knob, Value, knobs_of
from gaborlab.methods.shared_knobs import batch_knob, dims_knob, rate_knob, steps_knob, units_knob


@dataclass_transform(frozen_default=True, kw_only_default=True)
@dataclass(frozen=True, kw_only=True)
class Rule(PcaMethod[Any]):
    """A learning rule of your own. Write `step`; everything else has a default.

    Each number, text or truth value in the class body is a knob. `z` is the whitened samples,
    N × dims, and `w` the units, units × dims, which start as random directions.

    >>> class Cubic(gaborlab.Method):
    ...     rate = 0.05
    ...
    ...     def step(self, backend, z, w, time):
    ...         x = self.minibatch(backend, z, self.batch, time)
    ...         w = w + self.rate * (w @ x.T) ** 3 @ x / self.batch
    ...         return w / backend.xp.linalg.norm(w, axis=1, keepdims=True)
    >>> gaborlab.train(Cubic, "samples", dims=8, units=5, patches=2000, steps=10).basis.shape
    (5, 256)
    """

    time_label = "steps"

    dims: int = dims_knob(64)
    units: int = units_knob(64)
    steps: int = steps_knob(1000)
    batch: int = batch_knob(256)
    rate: float = rate_knob(0.1)

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        own = dict(vars(cls))
        cls.name = own.get("name", cls.__name__)
        cls.title = own.get("title", cls.name)
        inherited = {knob.name: knob for knob in knobs_of(cls)}
        declared, annotations = inspect.get_annotations(cls), {}
        for name, value in own.items():
            is_free = not (name.startswith("_") or hasattr(Rule, name))
            if name in inherited or (is_free and isinstance(value, Value)):
                default = float(value) if declared.get(name) in (float, "float") else value
                knob = inherited.get(name) or Knob(name, default, "", low=-Knob.high)
                details = {k: v for k, v in vars(knob).items() if k not in ("name", "default")}
                setattr(cls, name, dataclasses.field(default=knob.read(default), metadata=details))
                annotations[name] = type(knob.default)
        cls.__annotations__ = annotations
        dataclass(frozen=True, kw_only=True)(cls)

    def start(self, z: Array, w: Array) -> Any:
        """The first state: the units, or a tuple of them and whatever else the steps carry."""
        return w

    def curves(self, backend: Backend, z: Array, w: Array) -> dict[str, Array]:
        """Single numbers to record at each checkpoint, by name."""
        return {}

    def view(self, backend: Backend, z: Array, state: Any) -> View:
        w = state[0] if isinstance(state, tuple) else state
        if (shape := getattr(w, "shape", None)) != self.shape:
            raise Refusal(f"{self.name}.step must return units of shape {self.shape}, not {shape}.")
        # A copy, so that a step that works in place does not rewrite the earlier checkpoints.
        return View(w.astype("float32"), self.curves(backend, z, w))

    @property
    def shape(self) -> tuple[int, int]:
        return self.units, self.dims

    @property
    def longest(self) -> int:
        return self.steps

    def flops(self, steps: int) -> float:
        """Unknown. So the rule stays on NumPy unless JAX is named, which it may not suit."""
        return 0.0
