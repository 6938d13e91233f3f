"""How the templates name runs and print their figures."""

import math
from collections.abc import Iterable

from markupsafe import Markup

from gaborlab.methods import METHODS
from gaborlab.methods.contrasts import NAMED
from gaborlab.store import Record
from site_builder.formats import FILTERS, MISSING, setting
from site_builder.prose import literal
from site_builder.results.glossary import Glossary
from site_builder.results.links import measure_link

_SHAPES = {"abs": "|u|", "relu": "relu(u)", "signed": "sign(u)|u|"}
_CONTRASTS = {
    NAMED["logcosh"]: "log cosh",
    NAMED["kurtosis"]: "kurtosis",
    NAMED["gauss"]: "Gaussian",
    NAMED["abs3"]: "|u|³",
}


def title(record: Record) -> str:
    return METHODS[record.method].title


def function_name(record: Record) -> Markup:
    """A neuron's σ, or a method's G."""
    knobs = record.knobs
    if knobs["contrast"]:
        return literal(_CONTRASTS.get(knobs["contrast"], knobs["contrast"]))
    shape = literal(_SHAPES[knobs["nonlinearity"]])
    return Markup("{}<sup>{}</sup>").format(shape, setting(knobs["alpha"]))


def shape_name(record: Record) -> str:
    """A neuron's σ in plain text, for a legend."""
    return f"{record.knobs['nonlinearity']}, α = {setting(record.knobs['alpha'])}"


def over(records: Iterable[Record], metric: str) -> Markup:
    """The range of a figure over runs. Each end links to its run."""
    known = [record for record in records if record.metrics.get(metric) is not None]
    known.sort(key=lambda record: record.metrics[metric] or 0)
    ends = {Glossary.of(run.method).metric_text(metric, run): run for run in known[:1] + known[-1:]}
    return Markup(" to ").join([measure_link(run, metric) for run in ends.values()] or [MISSING])


def span(values: Iterable[float], style: str, *options: int) -> str:
    """The range of some numbers, in the style of one of the site's filters."""
    known = sorted(filter(math.isfinite, values))
    ends = dict.fromkeys(FILTERS[style](value, *options) for value in known[:1] + known[-1:])
    return " to ".join(ends) or MISSING
