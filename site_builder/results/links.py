"""Addresses within the results page. web/viewer/address.js reads them."""

from urllib.parse import urlencode

from markupsafe import Markup

from gaborlab.store import Record
from site_builder.prose import literal
from site_builder.results.method_groups import TABS

_FORMAT = 1


def run_href(record: Record) -> str:
    return f"#{TABS[record.method]}?{urlencode({'v': _FORMAT, 'run': record.name})}"


def run_link(record: Record, text: str | None = None) -> Markup:
    """A link that is safe in HTML and in Markdown. By default it shows the run's name."""
    label = (
        Markup("<code>{}</code>").format(literal(record.name)) if text is None else literal(text)
    )
    return Markup('<a href="{}">{}</a>').format(literal(run_href(record)), label)
