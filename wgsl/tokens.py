"""Splits typed or pasted text into tokens, whatever notation it came in."""

import re
import unicodedata
from typing import NamedTuple

from wgsl.errors import ObjectiveError, Span, splice

MAX_LENGTH = 400


class Token(NamedTuple):
    kind: str
    """One of number, name and end, or else the symbol itself."""
    text: str
    span: Span


_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᵘ"
_LOOKALIKES = {
    **dict.fromkeys("−–—‐‑‒", "-"),
    **dict.fromkeys("×·⋅∙•∗", "*"),
    **dict.fromkeys("÷∕⁄", "/"),
    "∣": "|",
    "ˆ": "^",
    "⩽": "≤",
    "⩾": "≥",
}
_SPELLINGS = {
    **dict.fromkeys(("**", ".^"), "^"),
    **dict.fromkeys((".*", "\\cdot", "\\times"), "*"),
    **dict.fromkeys(("\\lvert", "\\rvert", "\\vert"), "|"),
    **dict.fromkeys(("≤", "\\le", "\\leq"), "<="),
    **dict.fromkeys(("≥", "\\ge", "\\geq"), ">="),
    "./": "/",
    "π": "pi",
    "√": "sqrt",
}
_MODULES = "(np|numpy|math|jnp|jax|nn|torch|functional)"
_QUOTED = re.compile(r"""\s*["'“‘](.*)["'”’]\s*""", re.DOTALL)
_HEADING = re.compile(r"[\s$`]*(lambda\s+\w\s*:|@\(\w\)|[gfjyσ]\s*(\(\s*\w\s*\))?\s*:?=(?!=))")
_TOKEN = re.compile(
    rf"""
      (?P<skip> \s+ | [$`] | \#.* | [;,.][\s$]*$
              | \\[,;!\ ] | \\(left|right|mathrm|operatorname)(?![a-z]) )
    | (?P<number> ([0-9]+\.?[0-9]* | \.[0-9]+) (e[+-]?[0-9]+)? )
    | (?P<fraction> [¼-¾⅐-⅞] )
    | (?P<raised> [{_SUPERSCRIPTS}]+ ([.*][{_SUPERSCRIPTS}]+)? )
    | (?P<word> \\[a-z]+ | ({_MODULES}\.)* [a-z_][a-z0-9_]* | [α-ω√] )
    | (?P<symbol> \*\* | \.[*/^] | [<>=!]= | [-+*/^()\[\]{{}}|,<>=≤≥] )
    """,
    re.VERBOSE,
)


def tokenize(text: str) -> list[Token]:
    if len(text) > MAX_LENGTH:
        message = f"An objective has at most {MAX_LENGTH} characters; this has {len(text):,}."
        raise ObjectiveError(message, (MAX_LENGTH, len(text)))
    plain = "".join(map(_plain, text))
    quoted = _QUOTED.fullmatch(plain)
    start, end = quoted.span(1) if quoted else (0, len(plain))
    heading = _HEADING.match(plain, start)
    tokens = _scan(text, plain, heading.end() if heading else start, end)
    return [*tokens, Token("end", "", (len(text), len(text)))]


def _plain(character: str) -> str:
    """One character for one, so that spans hold for the text as it was typed."""
    if character in _SUPERSCRIPTS:
        return character
    if unicodedata.category(character) == "Cf":
        return " "
    # Folded, the subscript in u₂ or the power in uⁿ would read as something else.
    is_shifted = unicodedata.decomposition(character).startswith(("<sub>", "<super>"))
    folded = unicodedata.normalize("NFKC", character).lower()
    if len(folded) == 1 and not is_shifted:
        character = folded
    return _LOOKALIKES.get(character, character)


def _scan(text: str, plain: str, start: int, end: int) -> list[Token]:
    tokens = []
    while start < end:
        match = _TOKEN.match(plain, start, end)
        if match is None:
            raise _stray(text, start)
        found, span = match[0], match.span()
        if match["number"]:
            tokens.append(Token("number", found, span))
        elif match["fraction"]:
            tokens.append(Token("number", repr(unicodedata.numeric(found)), span))
        elif match["raised"]:
            lowered = unicodedata.normalize("NFKC", found).replace("−", "-").replace("*", ".")
            inner = _scan(text, splice(plain, span, lowered), *span)
            tokens += [Token("^", "^", span), Token("{", "{", span), *inner, Token("}", "}", span)]
        elif not match["skip"]:
            found = _SPELLINGS.get(found, found).removeprefix("\\").rpartition(".")[2]
            tokens.append(Token("name" if found.isidentifier() else found, found, span))
        start = match.end()
    return tokens


def _stray(text: str, index: int) -> ObjectiveError:
    character = text[index]
    shown = f"“{character}”" if character.isprintable() else f"U+{ord(character):04X}"
    return ObjectiveError(f"{shown} has no meaning in an objective.", (index, index + 1))
