"""The open questions' conclusions follow the runs."""

import numpy as np
import pytest

from site_builder.findings.closer_to_theory import closer_to_theory
from site_builder.findings.conditions import Change, Condition, effect
from site_builder.findings.maxima_count import gaussian_utility, maxima_count
from site_builder.findings.thresholds import thresholds
from tests.findings.conftest import STRIPES

EVERY_NEURON = np.arange(256)


@pytest.fixture(scope="module")
def ask(text_of):
    def ask_(study, question):
        questions = {question.__name__: question(study)}
        return text_of(study, "results/questions.html", questions=questions)

    return ask_


def change(before, after):
    return Change(Condition([], {"x": before}), Condition([], {"x": after}))


UP, DOWN = change([1, 2, 3], [4, 5, 6]), change([4, 5, 6], [1, 2, 3])
TOUCHING, TOO_FEW = change([1, 2, 4], [4, 5, 6]), change([1, 2], [4, 5, 6])
UNDEFINED = change([1, np.nan, 3], [4, 5, 6])


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ([UP, UP], "up"),
        ([DOWN], "down"),
        ([UP, TOUCHING], "sometimes up"),
        ([DOWN, TOO_FEW], "sometimes down"),
        ([UP, DOWN], "mixed"),
        ([TOUCHING, TOO_FEW, UNDEFINED], "unclear"),
    ],
)
def test_an_effect_is_clear_only_when_the_seeds_do_not_overlap(changes, expected):
    assert effect(changes, "x") == expected


@pytest.mark.parametrize(
    ("shape", "alpha", "expected"),
    [("abs", 2, 1), ("abs", 4, 3), ("relu", 3, (2 / np.pi) ** 0.5), ("signed", 3, 0)],
)
def test_the_gaussian_baseline(shape, alpha, expected):
    assert gaussian_utility(shape, alpha) == pytest.approx(expected)


def test_a_change_compares_settings_that_differ_in_it_alone(study_of):
    first, second = closer_to_theory(study_of()), maxima_count(study_of())["changes"]
    for changes, allowed in [
        *(([one], {knob}) for knob, one in thresholds(study_of())["without"].items()),
        (first["joint"], {"joint"}),
        (first["finer"], {"rate", "steps"}),
        (first["threshold"], {"activation", "initial_norm", "steps"}),
        *((second[knob], {knob}) for knob in ("dims", "alpha", "patches")),
        (second["relu"] + second["signed"], {"nonlinearity"}),
    ]:
        assert changes
        assert all(one.before.differences(one.after) <= allowed for one in changes)


@pytest.mark.parametrize(
    ("pattern", "changes", "published", "altered"),
    [
        ("thr.*seed1", {"gabor_share": 0.4}, "Yes. In", "Not in these runs"),
        ("thr.*seed2", {"distinct": 200}, "Yes. In", "Not in these runs"),
        (
            "thr_rec.*joint0.*seed1",
            {"distinct_gabors": 250},
            "joint steps, the median number of distinct Gabors falls",
            "joint steps, the median number of distinct Gabors is not clearly lower",
        ),
        ("thr.*seed1", {"median_held_out_kurtosis": 0}, "code carries over", "does not carry over"),
        ("thr.*pow2.*", {"final_residual": 0.9}, "The price is reconstruction", "Take σ"),
        ("thr.*", {"held_out_residual": 0.5}, "images it lowers", "images it has no clear effect"),
    ],
)
def test_the_answer_on_thresholds_follows_the_runs(
    study_of, ask, pattern, changes, published, altered
):
    assert published in ask(study_of(), thresholds)
    text = ask(study_of(pattern, **changes), thresholds)
    assert altered in text
    assert published not in text


def test_joint_training_that_gave_both_would_be_reported(study_of, ask):
    both = {
        "distinct": 256,
        "median_r2": 0.9,
        "gabor_share": 0.9,
        "distinct_gabors": 230,
        "median_kurtosis": 9,
    }
    published = ask(study_of(), closer_to_theory)
    altered = ask(study_of("q1_.*joint10.*", **both), closer_to_theory)
    for words in ("Not in these runs", "Joint training lowers the number", "lasts only if"):
        assert words in published
        assert words not in altered
    assert "Yes. With timer, joint training" in altered
    assert "Joint training raises the number" in altered


def test_one_seed_that_fails_spoils_a_yes(study_of, ask):
    study = study_of("q1_.*seed[1-4]", distinct=256, gabor_share=0.9)
    assert "Not in these runs" in ask(study, closer_to_theory)


def test_activations_that_are_spread_out_are_no_rush(study_of, ask):
    assert "in a rush" in ask(study_of(), closer_to_theory)
    calm = study_of("q1_threshold.*", unit_activated_at=40 * EVERY_NEURON)
    assert "come typically 40 steps apart" in ask(calm, closer_to_theory)


def test_a_count_that_depends_on_one_knob_is_put_down_to_it(study_of, ask):
    def clusters(run):
        return EVERY_NEURON % (run.record.knobs["dims"] // 4)

    study = study_of("q2_.*", unit_cluster=clusters)
    text = ask(study, maxima_count)
    assert "more dimensions (M 32 → 192, |u|2.5). It takes the count from 8 to 48" in text
    assert "with more dimensions. It shows no clear change with a steeper power, a one" in text
    assert "Nothing that was varied" in ask(study_of("q2_.*", unit_cluster=0), maxima_count)


@pytest.mark.parametrize(
    ("kept", "words"),
    [
        (lambda count: 1 - count / 1000, "Overfitting goes with much"),
        (lambda count: 0.6 + count / 1000, "there are more maxima where they keep more"),
        (lambda count: 0.25, "the typical maximum loses more than half"),
        (lambda count: 0.75, "In every setting, the typical maximum keeps"),
    ],
)
def test_overfitting_is_judged_on_held_out_patches(study_of, ask, kept, words):
    def held_out(run):
        knobs = run.record.knobs
        gaussian = gaussian_utility(knobs["nonlinearity"], knobs["alpha"])
        return gaussian + kept(run.record.metrics["distinct"]) * (
            run.per_unit["utility"] - gaussian
        )

    assert words in ask(study_of("q2_.*", unit_held_out_utility=held_out), maxima_count)


@pytest.mark.parametrize(
    ("r2", "words"), [(0.9, "the Gabors: the two tests agree on 100%"), (0.1, "agree on 0%")]
)
def test_holding_up_is_compared_with_being_a_gabor(study_of, ask, r2, words):
    def unchanged(run):
        return run.per_unit["utility"]

    study = study_of("q2_.*", unit_held_out_utility=unchanged, **STRIPES | {"gabor_r2": r2})
    assert words in ask(study, maxima_count)


@pytest.mark.parametrize("question", [thresholds, closer_to_theory, maxima_count])
def test_a_question_needs_its_runs(study_of, question):
    assert question(study_of(only="(?!q|thr).*")) is None
