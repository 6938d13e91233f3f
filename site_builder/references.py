"""The works that the pages cite."""

import tomllib
from functools import cache
from typing import Any

from markupsafe import Markup

from site_builder.paths import TEMPLATES


@cache
def _works() -> dict[str, dict[str, Any]]:
    return tomllib.loads((TEMPLATES / "references.toml").read_text("utf-8"))


def references(page: str) -> dict[str, dict[str, Any]]:
    return {key: work for key, work in _works().items() if page in work["pages"]}


def cite(key: str, form: str = "{names} ({year})", page: str = "") -> Markup:
    """A link to the work's entry on this page, or on the page at the address `page`."""
    work = _works()[key]
    text = form.format(names=work["cited_as"], year=work["year"])
    return Markup('<a class="citation" href="{}#ref-{}">{}</a>').format(page, key, text)
