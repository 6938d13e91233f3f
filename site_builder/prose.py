"""Markdown with TeX, to HTML with MathML."""

import html
import re
from functools import cache

from markdown import Markdown
from markdown.inlinepatterns import InlineProcessor
from markupsafe import Markup, escape
from math_core import LatexToMathML

_CONVERTER = LatexToMathML(macros={"E": r"\mathbb{E}", "T": r"\mathsf{T}"})
_AS_ENTITIES = {ord(mark): f"&#{ord(mark)};" for mark in "\\`*_[]{}$|\n"}
# The maths font's primes are raised already, and as superscripts they all but vanish.
_PRIMED = re.compile(r"<msup>(<mi>\w+</mi>)<mo[^>]*>([′″])</mo></msup>")
# After code spans, and before Markdown's own backslash escapes.
_MATHS_PRIORITY = 185


@cache
def tex(source: str, display: bool = False) -> Markup:
    converted = _CONVERTER.convert_with_local_state(source, displaystyle=display)
    mathml = Markup(_PRIMED.sub(r"<mrow>\1<mtext>\2</mtext></mrow>", converted))
    # A long formula scrolls on a phone, and whatever scrolls must be reachable by keyboard.
    return (
        Markup('<span class="formula" tabindex="0">{}</span>').format(mathml) if display else mathml
    )


def markdown(text: str) -> Markup:
    """`$…$` is inline TeX, and `$$…$$` is displayed."""
    converter = Markdown(
        extensions=["attr_list", "def_list", "fenced_code", "md_in_html", "smarty", "tables"],
        extension_configs={"smarty": {"smart_dashes": False, "smart_ellipses": False}},
    )
    converter.ESCAPED_CHARS.append("$")
    maths = _Maths(r"(?<!\\)(\$\$?)(.+?)\1([,.;:)]*)", converter)
    converter.inlinePatterns.register(maths, "maths", _MATHS_PRIORITY)
    return Markup(converter.convert(text))


def literal(value: object) -> Markup:
    """A value that neither Markdown nor HTML will read as markup, unless it is `Markup`."""
    if isinstance(value, Markup):
        return value
    return Markup(str(escape(value)).translate(_AS_ENTITIES))


class _Maths(InlineProcessor):
    def handleMatch(self, m: re.Match[str], data: str) -> tuple[str, int, int]:  # type: ignore[override]
        mathml = tex(html.unescape(m[2]), display=m[1] == "$$")
        if m[3]:
            # A browser would let the punctuation after a formula start the next line.
            mathml = Markup('<span class="unbroken">{}{}</span>').format(mathml, m[3])
        return self.md.htmlStash.store(str(mathml)), m.start(), m.end()
