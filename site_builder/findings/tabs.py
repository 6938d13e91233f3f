"""The tabs that draw conclusions from the runs, as HTML."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from markupsafe import Markup

from gaborlab.analysis.gabor_fits import GABOR_R2
from gaborlab.store import Record
from site_builder.findings import wording
from site_builder.findings.answers import topics
from site_builder.findings.closer_to_theory import closer_to_theory
from site_builder.findings.conditions import effect
from site_builder.findings.cortex import Comparison, cortex
from site_builder.findings.figures import sample_tiles
from site_builder.findings.finding import NEARLY_ALL, SAME_FIT, SAME_SHARE
from site_builder.findings.maxima_count import maxima_count
from site_builder.findings.receptive_fields import probe
from site_builder.findings.study import Study
from site_builder.findings.thresholds import thresholds
from site_builder.results.links import measure_link, run_href, run_link
from site_builder.results.method_groups import MethodGroup, has_tiles, is_colour
from site_builder.results.pictures import evenly_spaced, tiles_png
from site_builder.results.run_files import FOLDER, numbers
from site_builder.site import Site, json_bytes

_STANDARDS = {"fit": SAME_FIT, "share": SAME_SHARE, "gabor": GABOR_R2, "nearly_all": NEARLY_ALL}


class Tab(NamedTuple):
    id: str
    name: str
    content: Markup


def conclusion_tabs(site: Site, groups: Sequence[MethodGroup]) -> list[Tab]:
    """A tab is left out if the runs can answer none of its questions."""
    study = Study.of(groups)
    tabs = []
    asked = (thresholds, closer_to_theory, maxima_count)
    questions = {ask.__name__: facts for ask in asked if (facts := ask(study))}
    if findings := topics(study):
        content = render_tab(
            site, study, "results/findings.html", findings=findings, questions=questions
        )
        tabs.append(Tab("findings", "Findings", content))
    if questions:
        content = render_tab(site, study, "results/questions.html", questions=questions)
        tabs.append(Tab("questions", "Open questions", content))
    shown = [group for group in groups if _can_be_probed(group, study)]
    if facts := cortex([_compared(site, group) for group in shown]):
        tabs.append(
            Tab("cortex", "Cortex", render_tab(site, study, "results/cortex.html", **facts))
        )
    listed = site.templates.get_template("references.html").render(listed_on="results")
    return [*tabs, Tab("references", "References", Markup(listed))]


def _can_be_probed(group: MethodGroup, study: Study) -> bool:
    """The cells were measured with grey gratings."""
    return has_tiles(group.shown) and group.shown in study.records and not is_colour(group.shown)


def _compared(site: Site, group: MethodGroup) -> Comparison:
    """Probing is slow, so what it finds is kept with the site for the next build."""

    def probed() -> bytes:
        fields, values = probe(group.shown_run)
        tiles = evenly_spaced(fields, 16)
        return json_bytes({name: numbers(v) for name, v in (values | {"tiles": tiles}).items()})

    name = site.write_cached(
        FOLDER, ".json", probed, "cortex", group.shown, group.tensors_of(group.shown)
    )
    values = json.loads((site.folder / FOLDER / name).read_bytes())
    picture = site.write_named(FOLDER, ".png", tiles_png(np.array(values.pop("tiles"))))
    return Comparison(group.shown, {name: np.array(v) for name, v in values.items()}, picture)


def render_tab(site: Site, study: Study, template: str, **context: Any) -> Markup:
    """A tab's template, with the helpers that its prose calls. Its pictures go into the site."""

    def picture(record: Record, which: str) -> str | None:
        tiles = sample_tiles(study.load(record), which)
        return None if tiles is None else site.write_named(FOLDER, ".png", tiles_png(tiles))

    words = (wording.over, wording.span, wording.title, wording.function_name)
    helpers = {helper.__name__: helper for helper in (*words, effect, picture, run_href, run_link)}
    page = site.templates.get_template(template)
    return Markup(
        page.render(
            {"questions": {}} | context | helpers,
            at=measure_link,
            standards=_STANDARDS,
            study=study,
        )
    )
