"""Addresses that open the live page with a batch run's settings."""

from collections.abc import Mapping
from urllib.parse import quote, urlencode

from gaborlab.methods import PLANS, configure
from gaborlab.methods.knobs import Value, knobs_of, spell
from site_builder.live.offer import live_knobs

LINK_VERSION = 1


def live_link(method: str, knobs: Mapping[str, Value], images: str) -> str | None:
    """From the site's root. None if the page cannot make that run."""
    if method not in PLANS:
        return None
    run = configure(method, knobs)
    values, offered = vars(run), live_knobs(type(run))
    fixed = [knob for knob in knobs_of(run) if knob not in offered and knob.acts_on != "objective"]
    if any(values[knob.name] != knob.default for knob in fixed):
        return None
    if any(knob.live_high and values[knob.name] > knob.live_high for knob in offered):
        return None
    head = {"v": LINK_VERSION, "method": method, "images": images, "contrast": run.objective}
    fields = head | {knob.name: spell(values[knob.name]) for knob in offered}
    return f"02-live/#{urlencode(fields, quote_via=quote)}"
