"""Chooses runs by their knobs, so that a comparison varies only what it means to."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from gaborlab.methods import METHODS
from gaborlab.store import Record, Run
from site_builder.results.method_groups import MethodGroup, has_tiles

# A run with another value is a control or an experiment, and is chosen only when asked for.
_ORDINARY = {
    "whiten": True,
    "orientation": "upright",
    "sequential": False,
    "deflate": "iterate",
    "activation": "timer",
    "control": "none",
    "held_out_images": 0,
    "joint": 0,
}


def anything(_: object) -> bool:
    """A condition on a knob that every value meets."""
    return True


class Study:
    """The built-in methods' sound runs, on the images and patch size that most of them share.

    A condition on a knob is its value, or a function that says whether a value will do.
    """

    def __init__(self, records: Iterable[Record], load: Callable[[Record], Run]) -> None:
        sound = [record for record in records if _is_sound(record) and record.method in METHODS]
        commonest = dict(Counter(map(_data, sound)).most_common(1))
        self.records = [record for record in sound if _data(record) in commonest]
        self.on_other_data = [record for record in sound if _data(record) not in commonest]
        self._load = load
        self._loaded: dict[str, Run] = {}

    @classmethod
    def of(cls, groups: Sequence[MethodGroup]) -> "Study":
        by_method = {group.method.name: group for group in groups}
        records = (record for group in groups for record in group.records)
        return cls(records, lambda record: by_method[record.method].load(record))

    def load(self, record: Record) -> Run:
        if record.name not in self._loaded:
            self._loaded[record.name] = self._load(record)
        return self._loaded[record.name]

    def all(self, method: str, near: Record | None = None, **conditions: Any) -> list[Record]:
        """The runs that meet the conditions, from the most like `near`, or like the shown run."""
        records = [record for record in self.records if record.method == method]
        if not records:
            return []
        anchor = near or min(records, key=lambda record: "shown" not in record.tags)
        # An expression in `contrast` overrides a neuron's `nonlinearity` and `alpha`.
        wanted = _ORDINARY | ({"contrast": ""} if "alpha" in records[0].knobs else {}) | conditions
        return sorted(
            (record for record in records if _meets(record, wanted)),
            key=lambda record: (not has_tiles(record), len(differences(record, anchor))),
        )

    def featured(self, method: str, **conditions: Any) -> list[Record]:
        """Those of `all` that have tiles to look at; or all, if none has."""
        records = self.all(method, **conditions)
        return [record for record in records if has_tiles(record)] or records

    def one(self, method: str, near: Record | None = None, **conditions: Any) -> Record | None:
        return next(iter(self.all(method, near, **conditions)), None)

    def every(self, method: str, **conditions: Any) -> list[Record]:
        """`all`, with the experiments too; but not the runs on control images, unless asked."""
        free: dict[str, Any] = dict.fromkeys([*_ORDINARY, "contrast"], anything)
        free["control"] = "none"
        return self.all(method, **free | conditions)

    def twins(self, record: Record, *knobs: str) -> list[Record]:
        """The run and those that differ from it in these knobs alone, in the knobs' order."""
        twins = {_values(record, knobs): record}
        for other in self.every(record.method, near=record, control=anything):
            if differences(other, record) <= set(knobs):
                twins.setdefault(_values(other, knobs), other)
        return [twins[values] for values in sorted(twins)]

    def series(self, method: str, knob: str, **conditions: Any) -> list[Record]:
        """The longest series of runs that meet the conditions and differ in one knob alone."""
        families: dict[object, dict[Any, Record]] = defaultdict(dict)
        for record in self.all(method, **conditions):
            families[setup(record, knob)].setdefault(record.knobs[knob], record)
        longest = max(families.values(), key=len, default={})
        return [longest[value] for value in sorted(longest)]


def setup(record: Record, *free: str) -> frozenset[tuple[str, Any]]:
    """What two runs share if they differ in these knobs alone."""
    return frozenset((name, value) for name, value in record.knobs.items() if name not in free)


def differences(record: Record, other: Record) -> set[str]:
    """The knobs that both runs have, with different values."""
    return {name for name, value in record.knobs.items() if other.knobs.get(name, value) != value}


def score(record: Record, metric: str) -> float:
    """NaN, which passes no comparison, for a metric that is undefined."""
    value = record.metrics.get(metric)
    return float("nan") if value is None else value


def _is_sound(record: Record) -> bool:
    return record.diverged_at is None and record.metrics.get("median_r2") is not None


def _data(record: Record) -> tuple[str, int]:
    return record.images["fingerprint"], record.knobs["patch_size"]


def _meets(record: Record, conditions: dict[str, Any]) -> bool:
    return all(
        wanted(record.knobs[name]) if callable(wanted) else record.knobs[name] == wanted
        for name, wanted in conditions.items()
        if name in record.knobs
    )


def _values(record: Record, knobs: Sequence[str]) -> tuple[Any, ...]:
    return tuple(record.knobs[knob] for knob in knobs)
