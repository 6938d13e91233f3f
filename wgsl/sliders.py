"""The editor's sliders for the parameters of a text, which need not compile at their values."""

import math
from contextlib import suppress
from itertools import pairwise

from wgsl.checks import violation
from wgsl.errors import ObjectiveError
from wgsl.parser import parse
from wgsl.reader import Reader
from wgsl.syntax import Syntax


def sliders(text: str) -> dict[str, list[object]]:
    """`pieces` is the text, cut so that every second piece is a value."""
    with suppress(ObjectiveError):
        body, definitions = parse(text)
        reader = Reader(text)
        edges = [edge for value in definitions.values() for edge in value.span]
        return {
            "parameters": [
                _slider(name, reader.read(value).value, _bases(name, body), reader)
                for name, value in definitions.items()
            ],
            "pieces": [text[start:end] for start, end in pairwise([0, *edges, len(text)])],
        }
    return {"parameters": [], "pieces": [text]}


def _bases(name: str, body: Syntax) -> list[Syntax]:
    """What is raised to the power of this parameter."""
    powers = (part.args for part in body.parts() if part.kind == "power")
    return [base for base, exponent in powers if exponent.bare.text == name]


def _slider(name: str, value: float, bases: list[Syntax], reader: Reader) -> dict[str, object]:
    # The least of …, 0.5, 5, 50, … that holds the value.
    decade = math.ceil(math.log10(abs(value) / 5)) if value else 0
    if bases or abs(value) >= 0.1:
        decade = max(decade, 0)
    reach, step = float(f"5e{decade}"), float(f"5e{decade - 2}")
    with suppress(ObjectiveError):
        if any(violation(reader.read(base), "nonnegative") for base in bases):
            step = 1  # A negative number has only whole powers.
    low = 0 if bases and value >= 0 else -reach
    return {"name": name, "value": value, "min": low, "max": reach, "step": step}
