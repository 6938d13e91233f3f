"""Every part of every check follows the runs, and has a sentence for each outcome."""

import pytest

from site_builder.findings.answers import CHECKS, Answer, Topic, topics
from tests.findings.conftest import STRIPES

NEURONS = r"agf2_M128_abs_a2\.5(_seed.)?"
BY_THRESHOLD = "agfseq.*threshold.*"
FEW_GABORS = {"gabor_share": 0.2}
RAW = "agf2_.*_raw"
RESIDUAL = r"agfrec_M64_relu_a2\.0"
ITERATED = r"agfiter_M64_signed_a2\.0"

# A check's part; the runs to alter, and how; words that only the altered runs lead to.
CASES = [
    ("every_method.all", "hebb_.*", {"localised_share": 0}, "not always enough"),
    ("controls.scrambled", ".*scrambled.*", {"gabor_share": 0}, "phases, the Gabors are gone"),
    ("controls.white-noise", ".*white-noise_seed2", {"gabor_share": 0.3}, "noise, some Gabors"),
    ("no_model.as_clean", "ica_.*", {"median_r2": 0.7}, "the model earns its keep"),
    ("no_model.as_clean", "ica_.*", {"localised_share": 0}, "the model earns its keep"),
    ("mild_power.fit", NEURONS, {"median_r2": 0.82}, "poorer fits"),
    ("mild_power.localised", NEURONS, {"localised_share": 0.95}, "as compact, too"),
    ("exponent.mild", NEURONS, {"gabor_share": 0.4}, "is no Gabor"),
    ("exponent.shallow", r"agf2_.*a1\.5", {"gabor_share": 0.9}, "still Gabors"),
    ("exponent.steep", r"agf2_.*a4\.0", {"median_r2": 0.96}, "no worse"),
    ("whitening.single", RAW, {"distinct": 9}, "do not always agree"),
    ("whitening.variance", RAW, {"unit_variance": 1}, "not all that counts"),
    ("whitening.first", RAW, {"unit_first_component": 1}, "In every run that neuron"),
    ("whitening.unlocalised", RAW, {"localised_share": 0.5}, "usually gratings"),
    ("collapse.few", NEURONS, {"distinct": 100}, "do not always crowd"),
    (
        "collapse.highest",
        NEURONS,
        {"unit_utility": lambda run: run.per_unit["cluster"]},
        "wide hill",
    ),
    ("orientation.favourite", NEURONS, {"vertical": 30}, "neither axis"),
    ("orientation.best", NEURONS, {"gabor_orientation": 45}, "lies elsewhere"),
    ("orientation.turns", ".*_rotated", {"vertical": 180, "horizontal": 0}, "No preference"),
    ("constant_target.stalls", "agfseq_.*", {"final_residual": 0.99}, "does stall"),
    ("constant_target.collapsed", "agfseq_.*", {"distinct": 9}, "The neurons stay crowded"),
    ("constant_target.stalls_by_threshold", BY_THRESHOLD, {"final_residual": 1}, "residual stalls"),
    ("constant_target.collapsed_by_threshold", BY_THRESHOLD, {"distinct": 9}, "remain on 9"),
    ("diversity.spread", RESIDUAL, {"distinct": 20}, "does not always spread"),
    ("diversity.first", RESIDUAL, {"gabor_r2": 0.3}, "fall short"),
    ("diversity.last", RESIDUAL, STRIPES, "still Gabors"),
    ("diversity.outputs", RESIDUAL, {"output_r2": 0.9}, "look more like Gabors"),
    ("one_at_a_time.first", ITERATED, {"first_r2": 0.5}, "starts less well"),
    ("one_at_a_time.last", ITERATED, STRIPES, "does not run out"),
    ("one_at_a_time.sooner", "pp_M64_logcosh", STRIPES, "Orthogonality does better"),
    ("variance_left.rises", ITERATED, {"final_residual": 0.99}, "does not always leave"),
    ("starts.agree", ITERATED, {"median_agreement": 0.4}, "The start matters even"),
    ("starts.disagree", "agfiter_.*a[34].0", {"median_agreement": 0.4}, "unequal height"),
    ("linear.exact", r"agfrec_.*a1\.0", {"final_residual": 0.2}, "but it leaves"),
    ("linear.shapeless", r"agfrec_.*a1\.0", {"localised_share": 0.5}, "yet Gabors fit"),
    ("linear.ordered", r".*a1\.0_raw", {"unit_component": 0}, "only loosely"),
    ("schedule.worse", ".*one-radian", {"first_r2": 0.9}, "little harm"),
    ("homeostasis.behind", "sn_M256", {"median_r2": 0.93}, "keeps up"),
    ("homeostasis.idle", "sn_M256", {"unit_gain": 1}, "are not idle"),
    ("homeostasis.stuck", "sn_M256_long", {"gabor_share": 0.9}, "More time does help"),
    ("easing_homeostasis.fewer", "sn_M64", {"median_r2": 0.3}, "64 units does not"),
    ("easing_homeostasis.quieter", "sn_M256_B1000", {"gabor_share": 0.1}, "1,000 does not"),
    ("easing_homeostasis.slower", r"sn_M256_eta0\.1", {"gabor_share": 0.6}, "0.1 helps"),
    ("gradient_suffices.same", "gpp_M64_gauss.*", {"median_r2": 0.6}, "sometimes does worse"),
    ("gradient_suffices.slower", "pp_.*", {"median_iterations": 999}, "Nor is the Newton"),
    ("gradient_suffices.cubic", "gpp_.*abs3.*", {"localised_share": 0.5}, "matters little"),
    ("learning_rate.faster", r"gpp_.*lr1\.0", {"mean_converged": 0.1}, "does not steadily"),
    ("learning_rate.same", "gpp_.*_long", {"median_r2": 0.6}, "still matters"),
    (
        "learning_rate.unfinished",
        r"gpp_.*lr0\.1",
        {"gabor_r2": lambda run: 0.9 * run.per_unit["converged"]},
        "Within a run, the poor fits",
    ),
    ("quickest_contrast.quickest", "gpp_.*abs3.*", {"median_iterations": 999}, "not the quickest"),
    ("kurtosis.small", ".*M64_kurtosis.*", {"gabor_share": 0.3}, "misses the Gabors"),
    ("kurtosis.wide", ".*M64_kurtosis.*", {"localised_share": 0.95}, "are as compact"),
    ("kurtosis.large", "ica_M256_kurtosis", {"median_r2": 0.95}, "not broken down"),
    ("kurtosis.unstable", "gpp_.*kurtosis.*", {"mean_converged": 1}, "no sign"),
    ("deflation.repeats", ".*gradient-only", {"distinct": 64}, "did no harm"),
    ("deflation.cured", "gpp_M64_gauss.*", {"distinct": 60}, "some are repeated"),
    ("more_patches.fastica", "ica.*kurtosis_N1000000_seed1", FEW_GABORS, "success for FastICA"),
    ("more_patches.hebbian", "hebb.*N1000000_seed2", FEW_GABORS, "success for Hebbian"),
    ("more_patches.overfitted", "hebb.*_N.*", {"median_held_out_kurtosis": 5}, "not clearly see"),
    ("retrials.shallow", r"agf2.*a1\.5_N.*", {"gabor_share": 1}, "no longer true that a power"),
    ("retrials.steep", r"agf2.*a4\.0_N.*", FEW_GABORS, "no Gabors; that a fourth power"),
    ("retrials.crowded", r"agf2.*a2\.5_N.*", {"distinct": 99}, "few Gabors; that independent"),
    ("retrials.long", r"agf2.*a2\.5_N.*", {"localised_share": 0.4}, "together; that a mild power"),
    ("retrials.deflated", "pp.*_N.*", {"gabor_share": 1}, "; and that pursuit finds"),
    ("retrials.cubic", "gpp.*_N.*", {"localised_share": 1}, "compact than ICA; and that |u|³"),
]


@pytest.fixture(scope="module")
def ask(text_of):
    def ask_(study, name):
        finding = CHECKS[name](study)
        findings = [Topic("", [Answer(name, "", finding)])]
        return finding, text_of(study, "results/findings.html", findings=findings)

    return ask_


@pytest.fixture(scope="module")
def published(study_of, ask):
    study = study_of()
    return {name: ask(study, name) for name in CHECKS}


@pytest.mark.parametrize(("case", "pattern", "changes", "words"), CASES)
def test_other_results_give_the_other_sentence(
    published, study_of, ask, case, pattern, changes, words
):
    name, part = case.split(".")
    finding, text = published[name]
    altered, altered_text = ask(study_of(pattern, **changes), name)
    assert altered.holds[part] is (not finding.holds[part])
    assert words in altered_text
    assert words not in text


def test_every_part_of_every_check_has_a_case(published):
    parts = {f"{name}.{part}" for name, (found, _) in published.items() for part in found.holds}
    assert parts == {case[0] for case in CASES}


def test_every_check_is_on_the_page(study_of):
    answers = [answer.name for topic in topics(study_of()) for answer in topic.answers]
    assert answers == list(CHECKS)


@pytest.mark.parametrize(
    ("changes", "verdict"),
    [
        ({"final_residual": 0.99, "distinct": 9}, "Yes"),
        ({"final_residual": 0.99, "distinct": 99}, "In part"),
        ({"final_residual": 0.5, "distinct": 99}, "No"),
    ],
)
def test_the_verdict_sums_up_the_parts(study_of, ask, changes, verdict):
    _, text = ask(study_of("agfseq_.*", **changes), "constant_target")
    assert f"{verdict} In a real network" in text


def test_a_claim_falls_with_its_crux(study_of):
    finding = CHECKS["deflation"](study_of(".*gradient-only", distinct=64))
    assert finding.holds == {"repeats": False, "cured": True}
    assert finding.verdict == "fails"


def test_a_part_that_cannot_be_tested_is_left_out(study_of, ask):
    finding, text = ask(study_of(only="sn_M256(_nohomeo)?"), "homeostasis")
    assert finding.holds["stuck"] is None
    assert finding.verdict == "holds"
    assert "More time" not in text
