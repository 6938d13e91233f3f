"""The tabs, from all the runs, from a few, and from none."""

import random
import re
from dataclasses import replace
from html import unescape
from urllib.parse import parse_qs

import pytest

from gaborlab.store import load_run
from site_builder.findings.answers import topics
from site_builder.findings.ingredients import every_method
from site_builder.findings.study import Study
from site_builder.findings.tabs import conclusion_tabs
from site_builder.results.method_groups import read_groups
from site_builder.results.run_files import FOLDER

HOSTILE = "<img src=x> *a* $b$ [c](d) {{7}}"


@pytest.fixture(scope="module")
def groups():
    return read_groups(None)


def keeping(groups, keep):
    kept = [replace(group, records=list(filter(keep, group.records))) for group in groups]
    return [group for group in kept if group.records]


def verdicts(study):
    return {one.name: one.finding.holds for topic in topics(study) for one in topic.answers}


def assert_whole(site, tabs, groups):
    names = {record.name for group in groups for record in group.records}
    everything = "".join(tab.content for tab in tabs)
    for tab in tabs:
        page = str(tab.content)
        assert not re.search(r"\b(None|nan|inf)\b|\$|\{\{|&lt;", re.sub(r"<[^>]*>", " ", page))
        for address in map(unescape, re.findall(r'href="#([^"]*)"', page)):
            target, _, query = address.partition("?")
            assert parse_qs(query)["run"][0] in names if query else f'id="{target}"' in everything
        for picture in re.findall(r'src="data/([^"]*)"', page):
            assert (site.folder / FOLDER / picture).is_file()


def test_the_published_runs_fill_every_tab(site, groups):
    tabs = conclusion_tabs(site, groups)
    assert [tab.id for tab in tabs] == ["findings", "questions", "cortex", "references"]
    assert tabs[1].content.count("<h3") == 3
    assert_whole(site, tabs, groups)


@pytest.mark.parametrize("share", [0.05, 0.15, 0.3, 0.5, 0.7])
def test_any_share_of_the_runs_gives_a_whole_page(site, groups, share):
    dice = random.Random(share)
    some = keeping(groups, lambda _: dice.random() < share)
    tabs = conclusion_tabs(site, some)
    assert tabs
    assert_whole(site, tabs, some)


def test_a_finding_without_its_runs_is_left_out(study_of):
    assert list(verdicts(study_of(only="gpp_M64_logcosh_lr0.3(_gradient-only)?"))) == ["deflation"]


def test_runs_that_answer_nothing_give_no_findings(site, groups):
    alone = conclusion_tabs(site, keeping(groups, lambda run: run.name == "im_M64_lr0.01"))
    assert [tab.id for tab in alone] == ["cortex", "references"]
    assert [tab.id for tab in conclusion_tabs(site, [])] == ["references"]


def test_runs_are_chosen_by_their_knobs(records, study_of):
    names = {f"run {index}": record.name for index, record in enumerate(records)}
    renamed = [replace(record, name=name) for name, record in zip(names, records, strict=True)]
    assert verdicts(Study(renamed, lambda run: load_run(names[run.name]))) == verdicts(study_of())


def test_other_images_and_diverged_runs_are_not_compared(records):
    ica, coding = (
        next(run for run in records if run.name == name)
        for name in ("ica_M192_logcosh", "sn_M256_nohomeo")
    )
    assert "no_model" in verdicts(Study([ica, coding], load_run))
    for stranger in (
        replace(coding, images=coding.images | {"fingerprint": "another"}),
        replace(coding, knobs=coding.knobs | {"patch_size": 8}),
        replace(coding, diverged_at=3),
    ):
        assert verdicts(Study([ica, stranger], load_run)) == {}


def test_runs_that_are_left_out_are_named(records, text_of):
    ica = next(run for run in records if run.name == "ica_M192_logcosh")
    small = replace(ica, name="small patches", knobs=ica.knobs | {"patch_size": 8})
    own_rule = replace(ica, name="own", method="my-rule", knobs={})
    study = Study([*(run for run in records if not run.knobs["colour"]), small, own_rule], load_run)
    assert "left out too: small patches." in text_of(study, "results/findings.html", findings=[])
    assert own_rule not in study.records


def test_a_methods_best_run_may_be_one_without_tiles(study_of):
    study = study_of("im_M128_lr0.01_seed2", localised_share=1, units=999)
    assert "im_M128_lr0.01_seed2" in [run.name for run, _ in every_method(study).facts["rows"]]


def test_a_users_words_stay_text(records, text_of):
    sequential = next(run for run in records if run.knobs.get("sequential"))
    own = replace(sequential, name=HOSTILE, images=sequential.images | {"name": HOSTILE})
    study = Study([own], lambda _: load_run(sequential.name))
    assert text_of(study, "results/findings.html", findings=topics(study)).count(HOSTILE) == 2
