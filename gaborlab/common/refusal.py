"""The one error that users are meant to see."""

import difflib
from collections.abc import Iterable


class Refusal(ValueError):
    """Input that cannot be used. The message names the file or knob, and the cause."""


def unknown(kind: str, given: str, known: Iterable[str]) -> Refusal:
    """The refusal of a misspelt name, with the nearest right one."""
    names = list(known)
    near = difflib.get_close_matches(given.lower(), names, n=1)
    advice = f"Did you mean {near[0]!r}?" if near else f"Choose from: {', '.join(names)}."
    return Refusal(f"There is no {kind} called {given!r}. {advice}")
