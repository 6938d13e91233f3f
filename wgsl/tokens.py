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
    "\N{INVISIBLE PLUS}": "+",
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
    **dict.fromkeys(("./", "\\div"), "/"),
    "π": "pi",
    "√": "sqrt",
}
_MODULES = "(np|numpy|math|jnp|jax|nn|torch|functional|f|tf|sp|scipy|special)"
_FONT = r"\\(operatorname\*?|mathop|math(rm|it|sf|bb)|text(rm|it)?)"
_QUOTED = re.compile(r"""\s*["'“‘](.*)["'”’]\s*""", re.DOTALL)
_HEADING = re.compile(
    r"([\s$`]|\\[(\[]|\\displaystyle)*(lambda\s+\w\s*:|@\(\w\)|[gfjyσ]\s*(\(\s*\w\s*\))?\s*:?=(?!=))"
)
_TOKEN = re.compile(
    rf"""
      {_FONT} \s* \{{ \s* (?P<upright> [a-z][a-z0-9]* ) \s* \}}
    | (?P<skip> [\s~]+ | \#.* | [;,.] (?=([\s$`]|\\[)\]])*$) | \\[,:;!\ ]
              | \\(left|right|bigg?[lr]?|q?quad|displaystyle|mathrm|operatorname)(?![a-z]) )
    | (?P<edge> [$`] | \\[()\[\]] )
    | (?P<number> ([0-9]+\.?[0-9]* | \.[0-9]+) (e[+-]?[0-9]+)? )
    | (?P<fraction> [¼-¾⅐-⅞] )
    | (?P<raised> [{_SUPERSCRIPTS}]+ ([.*][{_SUPERSCRIPTS}]+)? )
    | (?<=log) (?P<lowered> [₀-₉]+ )
    | (?P<symbol> \*\* | \.[*/^] | [<>=!]= | [-+*/^()\[\]|,<>=≤≥] | \\?[{{}}] | (?<=log)_ )
    | (?P<word> \\[a-z]+ | log(?=_([0-9{{]|e\b)) | ({_MODULES}\.)* [a-z_][a-z0-9_]* | [α-ω√] )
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
    tokens = _without_edges(tokens)
    # The end is where more would be added: before a comment or a closing quote.
    end = tokens[-1].span[1] if tokens else len(text)
    return [*tokens, Token("end", "", (end, end))]


def _without_edges(tokens: list[Token]) -> list[Token]:
    """Drops the $, ` and \\( around maths, where that cannot regroup it as in $1 + u$^3."""
    for index, token in enumerate(tokens):
        if token.kind == "edge":
            sides = (tokens[:index][::-1], tokens[index:])
            beside = {next((t.text for t in side if t.kind != "edge"), "") for side in sides}
            if beside.isdisjoint(("", "+", ",", "where")):
                message = f"“{token.text}” is not a bracket: it can only go around the whole."
                raise ObjectiveError(message, token.span)
    return [token for token in tokens if token.kind != "edge"]


def _plain(character: str) -> str:
    """One character for one, so that spans hold for the text as it was typed."""
    if character in _SUPERSCRIPTS:
        return character
    if unicodedata.category(character) == "Cf" and character not in _LOOKALIKES:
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
        elif match["upright"]:
            tokens.append(Token("name", match["upright"], span))
        elif match["edge"]:
            tokens.append(Token("edge", found, span))
        elif match["lowered"]:
            digits = unicodedata.normalize("NFKC", found)
            tokens += [Token("_", "_", span), Token("number", digits, span)]
        elif match["fraction"]:
            tokens.append(Token("number", repr(unicodedata.numeric(found)), span))
        elif match["raised"]:
            lowered = unicodedata.normalize("NFKC", found).replace("−", "-").replace("*", ".")
            inner = _scan(text, splice(plain, span, lowered), *span)
            tokens += [Token("^", "^", span), Token("{", "{", span), *inner, Token("}", "}", span)]
        elif not match["skip"]:
            found = _SPELLINGS.get(found, found).removeprefix("\\").rpartition(".")[2]
            tokens.append(
                Token("name" if found.isidentifier() and found != "_" else found, found, span)
            )
        start = match.end()
    return tokens


def _stray(text: str, index: int) -> ObjectiveError:
    character = text[index]
    shown = f"“{character}”" if character.isprintable() else f"U+{ord(character):04X}"
    return ObjectiveError(f"{shown} has no meaning in an objective.", (index, index + 1))
