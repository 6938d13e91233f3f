"""What to tell someone whose text does not parse."""

import re
from collections.abc import Collection

from wgsl.errors import ObjectiveError, Span, excerpt, splice
from wgsl.functions import ALIASES, ARITIES, CONSTANTS, FUNCTIONS
from wgsl.tokens import Token

CLOSERS = {"(": ")", "[": "]", "{": "}", "|": "|"}
DEFINITION = "After “where”, give each parameter a number, as in: where t=2, a=1.5."

_LETTER = re.compile(
    r"([a-zα-ω]|alpha|beta|gamma|delta|epsilon|eta|theta|kappa|lambda|mu|nu|rho|sigma|tau|omega)"
    r"(_?[0-9])?"
)


def unknown_name(
    text: str, tokens: list[Token], index: int, parameters: Collection[str]
) -> ObjectiveError:
    _, name, span = tokens[index]
    if name in ("and", "or", "if", "else"):
        message = f"There is no “{name}”: multiply or add indicators, as in u*[u > 1]*[u < 2]."
        return ObjectiveError(message, span)
    # H(u) and gamma(u) are functions that we lack, not products.
    is_called = [token.text for token in tokens[index + 1 : index + 4]] == ["(", "u", ")"]
    if _LETTER.fullmatch(name) and name[0] != "u" and not is_called:
        return _unknown_letter(text, tokens, index, parameters)
    # Split in two, a divisor or an exponent would lose its second half.
    before = [token.kind for token in tokens[:index] if token.kind not in ("+", "-")]
    is_bound = before[-1:] in (["/"], ["^"])
    if guess := (not is_bound and _run_together(name, parameters)) or _misspelt(name):
        return ObjectiveError(f"“{name}” is not a known name.", span, splice(text, span, guess))
    return ObjectiveError(f"“{name}” is not known. The functions are {', '.join(FUNCTIONS)}.", span)


def _unknown_letter(
    text: str, tokens: list[Token], index: int, parameters: Collection[str]
) -> ObjectiveError:
    _, name, span = tokens[index]
    letters = {token.text for token in tokens if _LETTER.fullmatch(token.text)} - {"e", *parameters}
    if "u" not in letters:
        variables = letters if len(letters) == 1 else letters & set("xyzs")
        if len("".join(variables)) != 1:
            return ObjectiveError("The variable is u, which this text does not use.", span)
        places = [token.span for token in tokens if token.text in variables]
        for place in reversed(places):
            text = splice(text, place, "u")
        return ObjectiveError(f"The variable is u, not {variables.pop()}.", places[0], text)
    # To the power of 1 or 2, u is flat.
    before = [token.kind for token in tokens[:index] if token.kind not in ("(", "{")]
    definition = f"{text[span[0] : span[1]]}={3 if before[-1:] == ['^'] else 1}"
    end = tokens[-1].span[1]
    fixed = splice(text, (end, end), f", {definition}" if parameters else f" where {definition}")
    return ObjectiveError(f"{name} has no value. It can be a parameter.", span, fixed)


def is_average(text: str, name: Token, following: Token) -> bool:
    """Whether this starts E[…] or mean(…). The first would otherwise pass as e times the rest."""
    is_capital_e = name.text == "e" and any(map(str.isupper, text[slice(*name.span)]))
    return (is_capital_e or name.text == "mean") and following.kind in ("(", "[", "{")


def _misspelt(name: str) -> str | None:
    """Only slips of the finger: what merely looks alike, as erfc or acosh, is another function."""
    for known in (*ARITIES, *ALIASES):
        for k in range(len(known)):
            head, letter, tail = known[:k], known[k], known[k + 1 :]
            slips = [head + letter * 2 + tail, head + tail[:1] + letter + tail[1:]]
            if len(known) > 6 and tail:
                slips.append(head + tail)
            if name in slips and letter.isalpha():
                return known
    return None


def _run_together(name: str, parameters: Collection[str]) -> str | None:
    known = "|".join([*ARITIES, *ALIASES])
    if match := re.fullmatch(r"u([0-9]+)", name):
        return f"u^{match[1]}"
    if match := re.fullmatch(f"({known})u", name):
        return f"{match[1]}(u)"
    values = "|".join(["u", *CONSTANTS, *parameters])
    if match := re.fullmatch(f"({values}|[a-z](?=u$))({values}|{known})", name):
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
        # Elsewhere it is the opening bracket that is missing, from a place that we cannot know.
        fixed = splice(text, token.span, "") if tokens[index + 1].kind == "end" else None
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


def wrong_count(
    text: str, name: str, span: Span, count: int, comma: ObjectiveError | None
) -> ObjectiveError:
    """`comma` is the mistake that it would be if a comma here was meant as a decimal point."""
    message = f"{name} takes {'one argument' if ARITIES[name] == 1 else 'two arguments'}."
    if comma and count > ARITIES[name]:
        digits = excerpt(text, comma.span)
        if ARITIES[name] == 1 and digits.startswith("0,"):
            return comma
        message += f" If {digits} is a decimal, write it with a point."
    if name == "log":
        message += " For another base, write log_2(…)."
    return ObjectiveError(message, span)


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
