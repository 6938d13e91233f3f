"""What to tell someone whose text does not parse."""

import re

from wgsl.errors import ObjectiveError, Span, excerpt, splice
from wgsl.functions import ALIASES, ARITIES, CONSTANTS, FUNCTIONS
from wgsl.tokens import Token

CLOSERS = {"(": ")", "[": "]", "{": "}", "|": "|"}


def unknown_name(text: str, tokens: list[Token], index: int) -> ObjectiveError:
    _, name, span = tokens[index]
    if name in ("and", "or", "if", "else", "where"):
        message = f"There is no “{name}”: multiply or add indicators, as in u*[u > 1]*[u < 2]."
        return ObjectiveError(message, span)
    if name == "frac":
        return ObjectiveError("A fraction is written a/b, or \\frac{a}{b}.", span)
    if len(name) == 1 and not any(token.text == "u" for token in tokens):
        renamed = text
        for token in reversed(tokens):
            if token.text == name:
                renamed = splice(renamed, token.span, "u")
        return ObjectiveError(f"The variable is u, not {name}.", span, renamed)
    if len(name) == 1:
        return ObjectiveError(f"The only variable is u: put a number in place of {name}.", span)
    if guess := _run_together(name) or _misspelt(name):
        return ObjectiveError(f"“{name}” is not a known name.", span, splice(text, span, guess))
    return ObjectiveError(f"“{name}” is not known. The functions are {', '.join(FUNCTIONS)}.", span)


def is_average(text: str, name: Token, following: Token) -> bool:
    """Whether this starts E[…] or mean(…). The first would otherwise pass as e times the rest."""
    is_capital_e = name.text == "e" and text[name.span[0]].isupper()
    return (is_capital_e or name.text == "mean") and following.kind in ("(", "[", "{")


def _misspelt(name: str) -> str | None:
    from difflib import get_close_matches  # Slow to import, and needed only here.

    # These are other functions, not slips of the finger.
    if re.fullmatch(r"a(rc?)?(sin|cos|tan)h?|[cgs]?elu|silu|sinc|sec|cot|expm1|exp2", name):
        return None
    return next(iter(get_close_matches(name, [*ARITIES, *ALIASES])), None)


def _run_together(name: str) -> str | None:
    known = "|".join([*ARITIES, *ALIASES])
    if match := re.fullmatch(r"u([0-9]+)", name):
        return f"u^{match[1]}"
    if match := re.fullmatch(f"({known})u", name):
        return f"{match[1]}(u)"
    if match := re.fullmatch(f"(u|{'|'.join(CONSTANTS)})(u|pi|e|{known})", name):
        return f"{match[1]}*{match[2]}"
    return None


def missing_operand(text: str, tokens: list[Token], index: int) -> ObjectiveError:
    token = tokens[index]
    if len(tokens) == 1:
        return ObjectiveError("Type an objective in u, such as -log(cosh(u)).", (0, len(text)))
    if token.kind == "end":
        last = tokens[index - 1].span
        return ObjectiveError(f"Something must follow “{excerpt(text, last)}”.", last)
    message = f"Expected a number, u, a function or a bracket, not “{token.text}”."
    return ObjectiveError(message, token.span)


def unexpected(text: str, tokens: list[Token], index: int, opener: Token | None) -> ObjectiveError:
    """For a token that follows a whole expression, where its closing bracket or the end should."""
    before, token = tokens[index - 1], tokens[index]
    if error := decimal_comma(text, tokens[index - 1 : index + 2]):
        return error
    if token.kind in ("=", "==", "!="):
        return ObjectiveError("An objective can compare only with <, <=, > and >=.", token.span)
    if token.kind == ",":
        return ObjectiveError("A comma only separates the arguments of max or min.", token.span)
    if token.kind == "number":
        gap = (before.span[1], token.span[0])
        fixed = None if before.kind == "number" else splice(text, gap, "*")
        message = f"An operator is missing before {excerpt(text, token.span)}."
        return ObjectiveError(message, token.span, fixed)
    if opener is None:
        fixed = splice(text, token.span, "")
        return ObjectiveError(f"This “{token.text}” closes nothing.", token.span, fixed)
    closer = CLOSERS[opener.kind]
    opened = sum(CLOSERS.get(other.kind) == token.kind for other in tokens)
    if token.kind != "end" and opened < sum(other.kind == token.kind for other in tokens):
        message = f"This “{token.text}” does not match the “{opener.text}” before it."
        return ObjectiveError(message, token.span, splice(text, token.span, closer))
    end = before.span[1]
    return ObjectiveError(
        f"This “{opener.text}” is never closed.", opener.span, splice(text, (end, end), closer)
    )


def decimal_comma(text: str, tokens: list[Token]) -> ObjectiveError | None:
    """The last comma among the tokens that has a digit hard against each side, if there is one."""
    for whole, comma, decimals in reversed(list(zip(tokens, tokens[1:], tokens[2:], strict=False))):
        span: Span = (whole.span[0], decimals.span[1])
        if comma.kind == "," and re.fullmatch(r"[0-9]+,[0-9]+", text[span[0] : span[1]]):
            if len(decimals.text) == 3 and whole.text != "0":
                options = f"{whole.text}{decimals.text} or {whole.text}.{decimals.text}"
                return ObjectiveError(f"Write a number without a comma: {options}.", span)
            fixed = splice(text, comma.span, ".")
            return ObjectiveError("Write decimals with a point, not a comma.", span, fixed)
    return None
