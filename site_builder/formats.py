"""How the pages print numbers. A number that is missing prints as a dash."""

import math
from collections.abc import Callable
from functools import wraps

MISSING = "–"
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def _format(function: Callable[..., str]) -> Callable[..., str]:
    @wraps(function)
    def formatted(value: float | None, *options: int) -> str:
        if value is None or not math.isfinite(value):
            return MISSING
        return function(value, *options).replace("-", "−")

    return formatted


@_format
def fixed(value: float, places: int = 2) -> str:
    return f"{value:z,.{places}f}"


@_format
def count(value: float) -> str:
    return f"{value:z,.0f}"


@_format
def percent(share: float, places: int = 0) -> str:
    return f"{share:z.{places}%}"


@_format
def scientific(value: float, digits: int = 2) -> str:
    if value == 0:
        return "0"
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    power = "10" + str(int(exponent)).translate(_SUPERSCRIPTS)
    return power if mantissa == "1" else f"{mantissa} × {power}"


@_format
def duration(seconds: float) -> str:
    if seconds < 0.001:
        text = "< 0.001 s"
    elif seconds < 10:
        text = f"{seconds:.2g} s"
    else:
        text = f"{seconds:.0f} s" if seconds < 600 else f"{seconds / 60:,.0f} min"
    return text.replace(" ", "\N{NO-BREAK SPACE}")


def setting(value: object) -> str:
    """A knob's value, in full."""
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, int | float):
        return f"{value:,}".removesuffix(".0")
    return str(value) or MISSING


FILTERS: dict[str, Callable[..., str]] = {
    f.__name__: f for f in (fixed, count, percent, scientific, duration, setting)
}
