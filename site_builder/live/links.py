"""Addresses that open the live page with a batch run's settings."""

from collections.abc import Mapping
from urllib.parse import quote, urlencode

from gaborlab.methods import METHODS, PLANS, configure
from gaborlab.methods.knobs import Value, idle_knobs, knobs_of, spell
from site_builder.live.offer import live_knobs

LINK_VERSION = 1
LINK_DEFAULTS = {"gradient-pursuit": {"rate": 1}, "hebbian": {"rate": 0.01}}
"""What a link in format 1 means by leaving a knob out, where the page's default differs."""


def live_link(method: str, knobs: Mapping[str, Value], images: str) -> str | None:
    """From the site's root. None if the page cannot make that run."""
    if method not in PLANS:
        return None
    kind = METHODS[method]
    # A stored run lists the knobs that had no effect too, at the defaults of its day.
    defaults = {knob.name: knob.default for knob in knobs_of(kind)}
    idle = {knob.name for knob in idle_knobs(kind, {**defaults, **knobs})}
    run = configure(method, {name: value for name, value in knobs.items() if name not in idle})
    values, offered = vars(run), live_knobs(kind)
    free = {knob.name for knob in offered}
    fixed = [k for k in knobs_of(run) if k.name not in free and k.acts_on != "objective"]
    if any(values[knob.name] != knob.default for knob in fixed):
        return None
    if any(k.live_high and not k.low <= values[k.name] <= k.live_high for k in offered):
        return None
    head = {"v": LINK_VERSION, "method": method, "images": images, "contrast": run.objective}
    fields = head | {knob.name: spell(values[knob.name]) for knob in offered}
    return f"02-live/#{urlencode(fields, quote_via=quote)}"
