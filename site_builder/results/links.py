"""Addresses within the results page. web/viewer/address.js reads them."""

from urllib.parse import urlencode

from markupsafe import Markup

from gaborlab.store import Record
from site_builder.live.links import live_link
from site_builder.prose import literal
from site_builder.results.glossary import Glossary
from site_builder.results.method_groups import saw_pictures, tab_of

_FORMAT = 1


def run_href(record: Record, **settings: str) -> str:
    return f"#{tab_of(record.method)}?{urlencode({'v': _FORMAT, 'run': record.name, **settings})}"


def run_link(record: Record, text: str | None = None, **settings: str) -> Markup:
    """A link that is safe in HTML and in Markdown. By default it shows the run's name."""
    label = (
        Markup("<code>{}</code>").format(literal(record.name)) if text is None else literal(text)
    )
    return Markup('<a href="{}">{}</a>').format(literal(run_href(record, **settings)), label)


def measure_link(record: Record, metric: str) -> Markup:
    """One of a run's numbers, as a link to the run's page with that same number picked out."""
    return run_link(record, Glossary.of(record.method).metric_text(metric, record), measure=metric)


def live_link_of(record: Record) -> str | None:
    """From the site's root. The live page cuts its patches from pictures, and takes no rows."""
    if not saw_pictures(record):
        return None
    return live_link(record.method, record.knobs, record.images["name"])
