"""The nine methods, and the one way to set one up from what a user gave."""

import difflib
import inspect
import math
from collections.abc import Mapping
from typing import Any

from gaborlab.common.refusal import Refusal, unknown
from gaborlab.methods.agf import Agf
from gaborlab.methods.agf_iterated import AgfIterated
from gaborlab.methods.agf_residual import AgfResidual
from gaborlab.methods.base import Method, shape_of_patch
from gaborlab.methods.contrasts import NAMED
from gaborlab.methods.fastica import FastIca
from gaborlab.methods.gradient_pursuit import GradientPursuit
from gaborlab.methods.hebbian import Hebbian
from gaborlab.methods.infomax import Infomax
from gaborlab.methods.knobs import Value, idle_knobs, knobs_of, spell
from gaborlab.methods.pursuit import Pursuit
from gaborlab.methods.sparsenet import Sparsenet
from wgsl import ObjectiveError, compile_objective

__all__ = ["METHODS", "PLANS", "Method", "configure", "method_named"]

_IN_TAB_ORDER: tuple[type[Method[Any]], ...] = (
    Sparsenet,
    FastIca,
    Pursuit,
    Hebbian,
    Infomax,
    Agf,
    AgfResidual,
    AgfIterated,
    GradientPursuit,
)
METHODS = {method.name: method for method in _IN_TAB_ORDER}
PLANS = {name: method.plan for name, method in METHODS.items() if method.plan}

_MOST_STEPS = 2**31 - 1


def method_named(method: str | type[Method[Any]]) -> type[Method[Any]]:
    """The class of one of the nine, or a user's own class, checked."""
    if isinstance(method, str):
        if method not in METHODS:
            raise unknown("method", method, METHODS)
        return METHODS[method]
    if not (isinstance(method, type) and issubclass(method, Method)):
        raise Refusal(f"A method is a name, or a subclass of gaborlab.Method, not {method!r}.")
    if inspect.isabstract(method):
        raise Refusal(f"{method.__name__} must define {min(method.__abstractmethods__)}.")
    if METHODS.get(method.name, method) is not method:
        raise Refusal(f"{method.name} is one of gaborlab's methods. Give yours another name.")
    return method


def configure(
    name: str | type[Method[Any]], given: Mapping[str, object], features: int | None = None
) -> Method[Any]:
    """A method with checked knobs. `features` is the length of samples that are not patches."""
    kind = method_named(name)
    knobs = {knob.name: knob for knob in knobs_of(kind)}
    given = respelled(given)
    for key in given:
        if key not in knobs:
            raise unknown(f"{kind.name} knob", key, knobs)
    values: dict[str, Any] = {key: knobs[key].read(value) for key, value in given.items()}
    if values.get("contrast", knobs["contrast"].default) != knobs["contrast"].default:
        values["contrast"] = _read_contrast(values["contrast"])
    if features is None:
        side = values.setdefault("patch_size", kind.patch_size)
        features = math.prod(shape_of_patch(side, values.get("colour", kind.colour)))
    method = kind(**{**kind.fitting_defaults(values, features), **values})
    _refuse_idle_knobs(method, values)
    method.check(features)
    if method.longest > _MOST_STEPS:
        raise Refusal(f"That is up to {method.longest:,} steps; the limit is {_MOST_STEPS:,}.")
    return method


def respelled(given: Mapping[str, object]) -> dict[str, object]:
    """With `color` as `colour`."""
    if {"color", "colour"} <= given.keys():
        raise Refusal("color and colour are one knob. Set only one of them.")
    return {"colour" if name == "color" else name: value for name, value in given.items()}


def _refuse_idle_knobs(method: Method[Any], given: Mapping[str, Value]) -> None:
    idle = idle_knobs(method, vars(method))
    # A run's record lists every knob, with the idle ones at their defaults.
    if all(given.get(knob.name) == knob.default for knob in idle):
        return
    for knob in idle:
        if knob.name in given and knob.only_with:
            other, needed = knob.only_with
            remedy = (
                f"set {other}={spell(needed)}" if needed != "" else f"write it into the {other}"
            )
            raise Refusal(
                f"{knob.name} has no effect beside {other}={spell(getattr(method, other))}. "
                f"Leave it out, or {remedy}."
            )


def _read_contrast(text: str) -> Value:
    expression = NAMED.get(text.strip().lower(), text.strip())
    try:
        compile_objective(expression)
    except ObjectiveError as error:
        names = difflib.get_close_matches(expression.lower(), NAMED, n=1, cutoff=0.8)
        advice = "".join(f" Did you mean {name}?" for name in names)
        raise Refusal(f"contrast: {error}{advice}") from None
    return expression
