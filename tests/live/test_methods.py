"""Through the page, each method makes the run that the command beside it makes in Python."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from gaborlab.analysis import fit_gabors
from gaborlab.analysis.directions import count_distinct
from gaborlab.analysis.projections import projection_measures
from gaborlab.data.sources import load_or_samples
from tests.live.demo_page import agreement, cosines
from wgsl import compile_objective


def test_a_typed_objective_gives_the_orthonormal_units_that_numpy_gives(open_demo):
    demo = open_demo(units=6)
    assert demo.text("#adapter").startswith("WebGPU on"), "This test needs a WebGPU adapter."
    assert demo.page.input_value("#images") == load_or_samples("cifar10").name
    demo.page.fill("#objective", "−√(1 + 2u²)")
    ours = demo.run()
    theirs, prepared = demo.in_python()

    assert_allclose(ours["units"] @ ours["units"].T, np.eye(6), atol=1e-5)
    assert agreement(ours, theirs, prepared) > 0.9999
    assert_allclose(ours["iterations"], theirs.per_unit["iterations"], rtol=0.02, atol=1)
    assert ours["converged"].all()
    contrast = compile_objective("-sqrt(1+2*u^2)")
    measures = projection_measures(ours["units"], prepared.samples, contrast)
    for name in ("kurtosis", "variance", "expected_contrast"):
        assert_allclose(ours[name], measures[name], rtol=1e-3)
    assert_allclose(ours["r2"], fit_gabors(ours["basis"]).r2, atol=0.01)
    expect(demo.page.locator("#units tbody tr").last).to_have_text(
        f"6{ours['iterations'][5]}yes{ours['expected_contrast'][5]:#.4g}".replace("-", "−")
        + f"{ours['kurtosis'][5]:.2f}{ours['r2'][5]:.2f}"
    )


@pytest.mark.parametrize("webgpu", [True, False], ids=["gpu", "cpu"])
def test_the_scale_of_g_needs_no_new_rate(open_demo, webgpu):
    demo = open_demo(webgpu, contrast="u^4")
    plain = demo.run()
    for text in ("100*u^4", "u^4/100"):
        demo.page.fill("#objective", text)
        scaled = demo.run()
        assert scaled["converged"].all()
        assert (scaled["basis"] == plain["basis"]).all()


CASES = {
    "pursuit": {},
    "fastica": {"units": 16, "steps": 12},
    "hebbian": {"contrast": "-log(cosh(u))", "batch": 200, "rate": 0.1, "steps": 40},
    "infomax": {"units": None, "rate": 0.03, "steps": 120},
    "agf": {"units": 20, "rate": 0.05, "steps": 20},
    "sparsenet": {
        "images": "samples",
        "patches": None,
        "dims": None,
        "units": 12,
        "batch": 16,
        "inference_steps": 20,
        "steps": 12,
    },
}


@pytest.mark.parametrize("method", CASES)
def test_a_live_method_agrees_with_its_batch_method(open_demo, method):
    demo = open_demo(method=method, seed=2, **CASES[method])
    ours = demo.run()
    theirs, prepared = demo.in_python()
    units = theirs.units[-1]
    filters = units if theirs.filters is None else theirs.filters[-1]
    # A fixed-point step may leave a unit with either sign.
    signed = np.abs if method in ("pursuit", "fastica") else np.asarray
    assert signed(cosines(ours["basis"], prepared.space.basis_functions(units))).min() > 0.99999
    assert signed(cosines(ours["filters"], prepared.space.filters(filters))).min() > 0.99999
    assert np.abs(np.abs(units) - np.abs(theirs.units[0])).max() > 0.1, (
        "The run was too short to tell."
    )
    assert demo.page.is_visible(f"[data-method={method}]")


def test_sizes_need_not_be_multiples_of_any_tile(open_demo):
    demo = open_demo(patches=3001, dims=13, units=13, steps=15, floor=0.01)
    assert agreement(demo.run(), *demo.in_python()) > 0.9999


def test_the_shipped_components_are_those_of_the_default_patches(open_demo):
    requests = []
    demo = open_demo(patches=None, units=1, steps=3, before=lambda page: watch(page, requests))
    assert agreement(demo.run(), *demo.in_python()) > 0.9999
    assert any("components.bin" in url for url in requests)
    assert not any("pyodide" in url for url in requests), "A preset must not wait for Python."


def watch(page, requests):
    page.context.on("request", lambda request: requests.append(request.url))


def test_raw_data_keep_their_variances_and_say_so(open_demo):
    demo = open_demo(whiten="false", contrast="u^2", rate=0.03, units=2)
    ours = demo.run()
    assert abs(ours["units"][0, 0]) > 0.999
    assert ours["variance"][0] == pytest.approx(demo.in_python()[1].samples[:, 0].var(), rel=1e-3)
    expect(demo.page.locator("#unit-summary")).to_contain_text(f"σ{ours['variance'][0] ** 0.5:.3g}")
    expect(demo.page.locator("#integrand")).to_contain_text("u/σ")


def test_independent_neurons_are_counted_as_they_merge(open_demo):
    demo = open_demo(method="agf", units=24, patches=1000, dims=8, rate=0.1, steps=40)
    distinct = count_distinct(demo.run()["units"])
    expect(demo.page.locator("#distinct")).to_contain_text(f"{distinct} distinct")
    demo.page.fill("#slider input", "0")
    at_first = count_distinct(demo.in_python()[0].units[0])
    assert distinct < at_first
    expect(demo.page.locator("#distinct")).to_contain_text(f"{at_first} distinct")


def test_with_no_webgpu_the_pursuit_runs_on_the_cpu_and_the_rest_say_why_not(open_demo):
    demo = open_demo(webgpu=False, patches=None, dims=None, units=2)
    assert "runs on the CPU" in demo.text("#adapter")
    assert int(demo.page.input_value("#knob-patches")) < 50_000
    assert int(demo.page.input_value("#knob-dims")) < 64
    assert agreement(demo.run(), *demo.in_python()) > 0.9999

    demo.page.select_option("#method", "fastica")
    demo.page.click("#run")
    expect(demo.page.locator("#adapter")).to_be_focused()
    assert "FastICA needs it" in demo.text("#adapter")
    assert demo.outcome() == "finished"
