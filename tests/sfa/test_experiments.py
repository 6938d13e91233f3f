import numpy as np
import pytest

from gaborlab.analysis import GaborFits
from gaborlab.common.refusal import Refusal
from gaborlab.data.image_set import ImageSet
from gaborlab.data.sources import load_images
from gaborlab.sfa import SFA
from gaborlab.sfa.experiments import cell_probes as probes
from gaborlab.sfa.experiments import complex_cells, walks, where_what
from gaborlab.sfa.experiments.checks import checks
from gaborlab.sfa.experiments.closed_form import closed_form
from gaborlab.sfa.experiments.limits import limits
from gaborlab.sfa.experiments.results import load_results
from gaborlab.sfa.experiments.stacking import stacking
from gaborlab.sfa.hierarchy import Hierarchy
from gaborlab.store import load_run

PUBLISHED = load_results()


def assert_same(computed, published):
    if isinstance(published, dict):
        assert computed.keys() == published.keys()
        for key in published:
            assert_same(computed[key], published[key])
    elif isinstance(published, list) and (
        None in published or isinstance(published[0], dict | list)
    ):
        for pair in zip(computed, published, strict=True):
            assert_same(*pair)
    elif published is None:
        assert computed is None
    else:
        assert computed == pytest.approx(published, rel=1e-6, abs=last_place(published))


def last_place(published):
    """One unit in the last place that was kept, for numbers that were rounded."""
    numbers = [value for value in np.ravel(published) if isinstance(value, float)]
    kept = [places for places in (2, 3, 4) if all(round(n, places) == n for n in numbers)]
    return 1.1 * 10 ** -kept[0] if kept and any(numbers) else 1e-9


def test_the_comparison_is_as_fine_as_the_numbers():
    assert_same([0.12, 0.5], [0.13, 0.5])
    for computed, published in [(1e-6, 1e-12), (1e-6, 0.0), (0.123, 0.125), (4, 3)]:
        with pytest.raises(AssertionError):
            assert_same(computed, published)


def test_each_promise_of_the_theory_is_kept():
    measured = checks()
    exact = "mean covariance singular eigenvalues routes turned_joint basis units laplacian nested"
    assert {name for name in exact.split() if measured[name] > 1e-10} == set()
    assert max(measured["lag_one"], measured["becker_hinton"]) < 4 / measured["samples"]
    assert min(measured["random_single"], measured["random_joint"]) >= 1 >= measured["stacking"]


@pytest.mark.parametrize("experiment", [closed_form, checks, stacking, limits])
def test_the_published_results_are_what_the_code_gives(experiment):
    assert_same(experiment(), PUBLISHED[experiment.__name__])


def test_the_hierarchy_splits_where_from_what_on_new_patterns(monkeypatch):
    monkeypatch.setattr(where_what, "SEEDS", 1)
    result = where_what.where_what()
    assert result["nodes"] == [15, 7, 3, 1]
    for part in ("training", "test"):
        seeds = [sorted(kinds[:4]) for kinds in PUBLISHED["where_what"]["kinds_by_seed"][part]]
        assert seeds.count(["what", "what", "where", "where"]) > len(seeds) * 3 / 4
        assert np.abs(result[part]["responses"]).max() == 3.7
        assert_same(result[part]["where"], PUBLISHED["where_what"][part]["where"])


def test_the_hierarchy_refuses_a_row_of_another_width():
    with pytest.raises(Refusal, match="65 sensors"):
        Hierarchy().fit(np.ones((500, 64)))


def test_each_counter_example_is_one():
    shown = PUBLISHED["limits"]
    assert shown["cyclic"]["match"] == pytest.approx(6**0.5 / np.pi, abs=0.005)
    assert shown["unseen"]["test_delta"] > 10 * shown["unseen"]["training_delta"]
    assert shown["greedy"]["greedy_eta"] > 2 * shown["greedy"]["chosen_eta"]
    assert shown["clipped"]["eta"][1] > shown["clipped"]["eta"][0]
    assert shown["prediction"]["by_slowest"] < 0.1 < 0.9 < shown["prediction"]["by_others"]
    assert shown["acquisition"]["reached_at"][0] > shown["acquisition"]["reached_at"][1] > 1
    assert shown["mixed"]["median_match"][1] > 0.2
    assert shown["velocity"]["median_match"][2] > 0.2
    assert shown["velocity"]["median_match"][0] < shown["velocity"]["median_together"] - 0.1


def test_a_cell_responds_as_its_output_does():
    random = np.random.default_rng(0)
    x, axes = random.normal(size=(500, 4)).cumsum(axis=0), np.eye(4, 9)
    model = SFA(3, degree=2).fit(x)
    responses = np.column_stack([cell(x @ axes) for cell in probes.quadratic_cells(model, axes)])
    np.testing.assert_allclose(responses, model.transform(x) - model.transform(0 * x), atol=1e-8)


@pytest.mark.parametrize("pull", [0, 1e-9, 0.3, 30])
def test_no_stimulus_of_its_norm_beats_the_optimal_one(pull):
    random = np.random.default_rng(0)
    half = random.normal(size=(3, 3))
    cell = probes.Cell(np.eye(3), pull * random.normal(size=3), half + half.T)
    best, rivals = cell.optimal_stimulus(2), random.normal(size=(20_000, 3))
    rivals *= 2 / np.linalg.norm(rivals, axis=1, keepdims=True)
    assert np.linalg.norm(best) == pytest.approx(2)
    assert cell(rivals).max() <= cell(best)


def test_the_probes_tell_a_simple_cell_from_an_energy_model():
    shape = [7.5, 7.5, 30, 0.2, 2.5, 3, 1]
    fits = GaborFits(16, np.ones(2), *np.outer(shape, [1, 1]), np.array([0, np.pi / 2]))
    pair, gratings = fits.render().reshape(2, -1), probes.gratings(16, 1)
    simple = probes.tuning(probes.linear_cell(pair[0]), gratings)
    energy = probes.tuning(probes.Cell(pair, np.zeros(2), np.eye(2)), gratings)
    for each in (simple, energy):
        assert (each.orientation, each.frequency) == pytest.approx((30, 0.2))
    assert simple.modulation == pytest.approx(np.pi / 2, abs=0.01)
    assert energy.modulation < 0.01


def test_the_window_walks_as_stated_and_stays_inside_the_border():
    # On a ramp, a frame's mean is its place, and its slope gives its turn and zoom.
    ramp = ImageSet("ramp", [np.tile(np.arange(200.0), (200, 1))], border=10)
    frames = walks.wandering_windows(ramp, 200, np.random.default_rng(0)).reshape(200, 100, 16, 16)
    assert 10 <= frames.min() < frames.max() <= 189
    slopes = frames[..., 0, 1] - frames[..., 0, 0] + 1j * (frames[..., 1, 0] - frames[..., 0, 0])
    changes = np.log(slopes[:, 1:] / slopes[:, :-1])
    spreads = [np.diff(frames.mean(axis=(2, 3))).std(), changes.imag.std(), changes.real.std()]
    assert spreads == pytest.approx([1, 0.06, 0.02], rel=0.05)
    first_scales = np.abs(slopes[:, 0])
    assert [first_scales.min(), first_scales.max()] == pytest.approx([0.3, 2], rel=0.1)


@pytest.mark.needs_data("olshausen")
@pytest.mark.parametrize(
    "published", [PUBLISHED["cells"], PUBLISHED["cells"]["few"]], ids=["shown", "few"]
)
def test_natural_images_give_the_published_complex_cells(published):
    medians = complex_cells.learn_cells(load_images("olshausen"), 0, published["sequences"]).medians
    # Cells of nearly equal Δ mix freely, so rounding alone moves their fits a little.
    assert medians == pytest.approx(published["medians"][0], abs=0.011)
    assert medians["modulation"] == pytest.approx(published["medians"][0]["modulation"], rel=0.1)


def test_the_published_cells_are_complex_and_stay_slow_on_new_walks():
    cells = PUBLISHED["cells"]
    assert len(cells["medians"]) == 5
    for medians, with_few in zip(cells["medians"], cells["few"]["medians"], strict=True):
        assert medians["modulation"] < 0.5
        assert medians["pairing"] > 0.9
        assert medians["overfit"] < 1.1 < with_few["overfit"]


@pytest.mark.parametrize("measure", ["r2", "eigenvector_r2"])
def test_the_middle_seed_of_the_published_cells_prefers_gabors(measure):
    # One seed's median moves by about 0.03, so single seeds fall on both sides of the bar.
    assert np.median([medians[measure] for medians in PUBLISHED["cells"]["medians"]]) >= 0.8


def test_the_cells_are_compared_with_the_published_fastica_run():
    compared = PUBLISHED["cells"]["fastica"]
    run = load_run(compared["name"])
    assert len(compared["modulation"]) == len(run.r2)
    assert compared["median_r2"] == pytest.approx(np.median(run.r2), abs=0.005)
