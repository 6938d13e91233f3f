"""A method's settings: how they are declared, listed, and read from what users give."""

import dataclasses
import math
import numbers
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, TypeVar

from gaborlab.common.refusal import Refusal

Value: TypeAlias = bool | int | float | str
V = TypeVar("V", bool, int, float, str)

AUTO = "auto"

_LARGEST_COUNT = 2**31 - 1
_TRUTH = {"true": True, "yes": True, "on": True, "1": True}
_TRUTH |= {"false": False, "no": False, "off": False, "0": False}


@dataclass(frozen=True)
class Knob:
    name: str
    default: Value
    help: str
    symbol: str = ""
    """Its symbol in the method's formulas, as TeX."""
    counted: bool = False
    """Whether it defines the method, rather than its data or its budget."""
    low: float = 0
    high: float = _LARGEST_COUNT
    positive: bool = False
    choices: tuple[str, ...] = ()
    can_be_auto: bool = False
    only_with: tuple[str, Value] | None = None
    """The value that another knob must have for this one to have any effect."""
    acts_on: Literal["images", "inputs", "objective", "step"] = "step"
    """The inputs are the samples and the start. A plan honours a step's knob only by reading it."""
    label: str = ""
    """For its control on the live page, where its name would not do."""
    advice: str = ""
    live_high: float | None = None
    """What a browser's tab can be expected to hold, where that is less than `high`."""

    def read(self, given: object) -> Value:
        """The value in this knob's own type, from that type or from its spelling."""
        if isinstance(self.default, bool):
            if (truth := _TRUTH.get(str(given).strip().lower())) is None:
                raise self._refusal("true or false", given)
            return truth
        if isinstance(self.default, str):
            if not isinstance(given, str):
                raise self._refusal("text", given)
            if self.choices and given not in self.choices:
                raise self._refusal(f"one of {', '.join(self.choices)}", given)
            return given
        if self.can_be_auto and str(given).strip().lower() == AUTO:
            return AUTO
        return self._read_number(given)

    def _read_number(self, given: object) -> int | float:
        whole = isinstance(self.default, int)
        low = 1 if whole and self.positive else self.low
        kind = "a whole number" if whole else "a number"
        start = "above 0 and up" if self.positive and not whole else f"from {low:g}"
        refusal = self._refusal(
            f"{kind} {start} to {self.high:,}{', or auto' * self.can_be_auto}", given
        )
        if isinstance(given, bool) or not isinstance(given, str | numbers.Real):
            raise refusal
        try:
            number = float(given)
        except (ValueError, OverflowError):
            raise refusal from None
        if not low <= number <= self.high or (self.positive and number == 0):
            raise refusal
        if whole and number != math.floor(number):
            raise refusal
        return int(number) if whole else number

    def _refusal(self, wanted: str, given: object) -> Refusal:
        return Refusal(f"{self.name} must be {wanted}, not {given!r}.")


def knob(default: V, help: str, symbol: str = "", **details: Any) -> V:
    """Declares a field of a method. `details` are the other fields of `Knob`."""
    return dataclasses.field(default=default, metadata={"help": help, "symbol": symbol, **details})


def knobs_of(method: Any) -> list[Knob]:
    """The knobs of a method or of its class, those that define it first."""
    knobs = [Knob(f.name, f.default, **f.metadata) for f in dataclasses.fields(method)]  # type: ignore[arg-type]
    return sorted(knobs, key=lambda knob: not knob.counted)


def spell(value: Value) -> str:
    """A value as it is typed after `--set`."""
    return str(value).lower() if isinstance(value, bool) else str(value)


def idle_knobs(method: Any, values: Mapping[str, Value]) -> list[Knob]:
    """Those of a method, or of its class, that have no effect beside these values."""
    return [
        knob
        for knob in knobs_of(method)
        if knob.only_with and values[knob.only_with[0]] != knob.only_with[1]
    ]
