"""The Jinja environment of the pages."""

from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, pass_context
from jinja2.runtime import Context
from markupsafe import Markup

from site_builder.formats import FILTERS
from site_builder.paths import TEMPLATES
from site_builder.prose import literal, markdown, tex
from site_builder.references import cite, references


def environment() -> Environment:
    pages = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    pages.filters.update(FILTERS)
    # Markdown is filled in before it is converted, so its values need a second kind of escaping.
    texts = pages.overlay(finalize=literal, trim_blocks=False, lstrip_blocks=False)

    @pass_context
    def prose(context: Context, name: str, /, **values: Any) -> Markup:
        """A Markdown template as HTML. It sees the page's variables, and `values`."""
        return markdown(texts.get_template(name).render(context.get_all() | values))

    pages.globals.update(prose=prose, tex=tex, cite=cite, references=references)
    return pages
