"""Refuses E[…] and mean(…), with the G that they stand for where there is one."""

from wgsl.errors import ObjectiveError, splice
from wgsl.syntax import Syntax


def refuse_averages(text: str, body: Syntax) -> None:
    averages = sorted(part for part in body.parts() if part.kind == "average")
    if not averages:
        return
    first = averages[0].span
    if not _is_linear(body):
        message = (
            "An objective is the average of one G(u), which is taken for you. "
            "Averages cannot be multiplied, or put in a power or a function."
        )
        raise ObjectiveError(message, first)
    for average in reversed(averages):
        text = splice(text, average.span, f"({text[slice(*average.args[0].span)]})")
    message = "Type G alone: the average over the patches is taken for you."
    raise ObjectiveError(message, first, text)


def _is_linear(x: Syntax) -> bool:
    """Whether it is a weighted sum of averages, and so the average of their weighted sum."""
    varying = [arg for arg in x.args if any(map(_varies, arg.parts()))]
    if x.kind == "average":
        return all(part.kind != "average" for part in x.args[0].parts())
    is_weighted = x.kind == "product" and len(varying) == 1
    return (is_weighted or x.kind in ("sum", "negative", "group")) and all(map(_is_linear, varying))


def _varies(x: Syntax) -> bool:
    return x.kind == "average" or x.text == "u"
