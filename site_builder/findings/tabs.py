"""The two tabs as HTML."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from markupsafe import Markup

from gaborlab.analysis.gabor_fits import GABOR_R2
from gaborlab.store import Record
from site_builder.findings import wording
from site_builder.findings.answers import topics
from site_builder.findings.both_at_once import both_at_once
from site_builder.findings.conditions import effect
from site_builder.findings.figures import sample_tiles
from site_builder.findings.finding import NEARLY_ALL, SAME_FIT, SAME_SHARE
from site_builder.findings.maxima_count import maxima_count
from site_builder.findings.study import Study
from site_builder.results.links import run_href, run_link
from site_builder.results.method_groups import MethodGroup
from site_builder.results.pictures import tiles_png
from site_builder.results.run_files import FOLDER
from site_builder.site import Site

_STANDARDS = {"fit": SAME_FIT, "share": SAME_SHARE, "gabor": GABOR_R2, "nearly_all": NEARLY_ALL}


class Tab(NamedTuple):
    id: str
    name: str
    content: Markup


def conclusion_tabs(site: Site, groups: Sequence[MethodGroup]) -> list[Tab]:
    """A tab is left out if the runs can answer none of its questions."""
    study = Study.of(groups)
    tabs = []
    if findings := topics(study):
        content = render_tab(site, study, "results/findings.html", findings=findings)
        tabs.append(Tab("findings", "Findings", content))
    questions = {
        ask.__name__: facts for ask in (both_at_once, maxima_count) if (facts := ask(study))
    }
    if questions:
        content = render_tab(
            site, study, "results/questions.html", questions=questions, effect=effect
        )
        tabs.append(Tab("questions", "Open questions", content))
    return tabs


def render_tab(site: Site, study: Study, template: str, **context: Any) -> Markup:
    """A tab's template, with the helpers that its prose calls. Its pictures go into the site."""

    def picture(record: Record, which: str) -> str | None:
        tiles = sample_tiles(study.load(record), which)
        return None if tiles is None else site.write_named(FOLDER, ".png", tiles_png(tiles))

    words = (wording.at, wording.over, wording.span, wording.title, wording.function_name)
    helpers = {helper.__name__: helper for helper in (*words, picture, run_href, run_link)}
    images = study.records[0].images["name"]
    page = site.templates.get_template(template)
    return Markup(page.render(context | helpers, standards=_STANDARDS, images=images))
