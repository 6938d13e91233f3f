"""The table of settings, and the links and commands that are made from it."""

import shlex
import subprocess
from dataclasses import asdict

import pytest

from gaborlab.methods import PLANS, configure
from gaborlab.store import PUBLISHED, list_runs
from site_builder.live.links import live_link
from site_builder.live.table import settings_table
from wgsl.plans import bundle

MODULES = "settings/table.js settings/link.js settings/command.js"
DATA_SETS = [{"name": "cifar10", "title": "CIFAR-10"}, {"name": "samples", "title": "Samples"}]
TABLE = settings_table() | {"dataSets": DATA_SETS}


@pytest.fixture
def follow(javascript):
    """What the page makes of each of some fragments."""
    body = """
        return fragments.map((fragment) => {
            const { draft, notes } = readFragment(table, fragment, {});
            const { knobs, problems } = readKnobs(draft);
            const [command, again] = [commandFor({ ...draft, knobs }), fragmentOf(table, draft)];
            return { ...draft, method: draft.method.name, notes, knobs, problems, command, again };
        });
    """
    return lambda *fragments: javascript(MODULES, body, table=TABLE, fragments=fragments)


def test_the_controls_set_all_that_each_plan_reads():
    for method in TABLE["methods"]:
        controls = {knob["name"] for knob in method["knobs"]}
        assert set(bundle(PLANS)["methods"][method["name"]]["settings"]) <= controls


@pytest.mark.parametrize("name", PLANS)
def test_a_batch_run_survives_its_link_and_the_command_that_the_page_gives(follow, name):
    batch = configure(name, {"seed": 5, "steps": 77, "contrast": "1e+0 * abs(u)^3 + u"})
    (live,) = follow(live_link(name, asdict(batch), "samples").removeprefix("02-live/"))
    assert (live["notes"], live["problems"], live["images"]) == ([], {}, "samples")
    words = shlex.split(live["command"])
    assert words[:5] == ["gaborlab", "run", name, "--images", "samples"]
    assert configure(name, dict(word.split("=", 1) for word in words[6:-2:2])) == batch
    assert follow(live["again"]) == [live]


@pytest.mark.parametrize(
    ("name", "knobs"),
    [
        ("agf-residual", {}),
        ("agf", {"sequential": True}),
        ("agf", {"orientation": "rotated"}),
        ("sparsenet", {"homeostasis": True}),
        ("sparsenet", {"prior_weight": "beta"}),
        ("fastica", {"patch_size": 6}),
        ("fastica", {"patches": 2_000_000}),
    ],
)
def test_a_run_that_the_demo_cannot_make_has_no_link(name, knobs):
    assert live_link(name, knobs, "olshausen") is None


def test_a_link_in_format_1_keeps_its_meaning(follow):
    (live,) = follow(
        "#v=1&method=gradient-pursuit&images=samples&contrast=-log%281%2Bu%5E2%29&patches=9000"
        "&dims=20&units=7&rate=0.5&steps=90&tolerance=0.01&floor=0.001&whiten=false&seed=4"
    )
    assert (live["method"], live["contrast"]) == ("gradient-pursuit", "-log(1+u^2)")
    assert live["knobs"] == {
        "patch_size": 16,
        "colour": False,
        "patches": 9000,
        "dims": 20,
        "units": 7,
        "rate": 0.5,
        "steps": 90,
        "tolerance": 0.01,
        "floor": 0.001,
        "whiten": False,
        "seed": 4,
    }


def test_the_rate_sets_itself_unless_a_link_in_format_1_leaves_it_out(follow):
    links = ["", "#method=hebbian", "#v=1&rate=Auto", "#v=1", "#v=1&method=hebbian"]
    lives = follow(*links)
    assert [live["knobs"]["rate"] for live in lives] == ["auto", "auto", "auto", 1, 0.01]
    assert "--set rate=auto" in lives[0]["command"]
    assert follow(lives[0]["again"])[0]["knobs"]["rate"] == "auto"
    assert "rate" in follow("#method=infomax&rate=auto")[0]["problems"]


def test_a_link_written_by_hand_means_what_it_says(follow):
    (live,) = follow("#contrast=-log(1+u^2)&dims=32")
    assert (live["contrast"], live["knobs"]["units"], live["notes"]) == ("-log(1+u^2)", 32, [])


def test_what_a_link_cannot_have_is_named(follow):
    cases = {
        "#v=2&dims=8": "format “2”",
        "#method=agf-residual": "“agf-residual”, which cannot run live",
        "#images=olshausen": "CIFAR-10 will be used",
        "#images=own": "own pictures",
        "#dimz=8&constructor=1": "no setting “dimz, constructor”",
    }
    for live, wanted in zip(follow(*cases), cases.values(), strict=True):
        assert wanted in live["notes"][0]
        assert (live["images"], live["knobs"]["dims"]) == ("cifar10", 64)


def test_numbers_are_read_as_people_type_them(follow):
    spellings = ["50000", "50,000", " 50 000 ", "50_000", "5e4", "0.5E5"]
    lives = follow(*(f"#patches={spelling}" for spelling in spellings))
    assert [live["knobs"]["patches"] for live in lives] == [50_000] * len(spellings)


def test_empty_negative_ambiguous_and_absurd_values_are_refused_by_name(follow):
    wrong = {
        "patches": ["", "-5", "0", "64", "50.000", "1,5", "1e99", "NaN", "Infinity", "0x1000"],
        "dims": ["0", "257", "2.5"],
        "units": ["0", "65"],
        "patch_size": ["7", "33"],
        "rate": ["", "0", "-1", "0,3", "1,000", "1e-60", "1e99"],
        "steps": ["0", "1e7"],
        "tolerance": ["-1", "2"],
        "floor": ["−1", "2"],
        "whiten": ["maybe"],
        "seed": ["-1", "4294967296"],
    }
    cases = [(name, text) for name, texts in wrong.items() for text in texts]
    lives = follow(*(f"#{name}={text}" for name, text in cases))
    for case, live in zip(cases, lives, strict=True):
        assert case[0] in live["problems"], case


def test_a_shell_reads_the_expression_as_one_word(follow):
    text = """[u > 3] * 'a' "b" $(echo c) `echo d`; echo \\ ! *"""
    (live,) = follow(f"#contrast={text}")
    echo = live["command"].replace("gaborlab", "printf '%s\\n'", 1)
    assert f"contrast={text}" in subprocess.check_output(["sh", "-c", echo], text=True).split("\n")


def test_every_shown_run_of_a_live_method_opens_with_its_settings(follow):
    shown = [run for run in list_runs(PUBLISHED) if "shown" in run.tags and run.method in PLANS]
    assert {run.method for run in shown} == set(PLANS)
    links = (live_link(run.method, run.knobs, "olshausen") for run in shown)
    lives = follow(*(link.removeprefix("02-live/") for link in links))
    for run, live in zip(shown, lives, strict=True):
        assert (live["method"], live["images"], live["problems"]) == (run.method, "cifar10", {})
        assert live["knobs"].items() <= ({"colour": False} | run.knobs).items()
