"""Sliders, the replay of a fast run, this visit's runs, and what the page says of a poor one."""

import numpy as np
import pytest
from playwright.sync_api import expect

from gaborlab.analysis import fit_gabors
from tests.live.demo_page import ENDLESS, agreement, cosines
from wgsl.presets import PRESETS

SLIDER = "#editor input[type=range]"

_COUNT_SHADERS = """() => {
    globalThis.shaders = 0;
    const { createShaderModule } = GPUDevice.prototype;
    GPUDevice.prototype.createShaderModule = function (descriptor) {
        shaders += descriptor.code.includes("fn dG");
        return createShaderModule.call(this, descriptor);
    };
}"""


def drag(demo, *values):
    """The arrays once the units have followed the slider to its last value."""
    for value in values:
        demo.page.fill(SLIDER, str(value))
    expect(demo.page.locator("#runs [aria-pressed=true] code")).to_contain_text(f"a={values[-1]}")
    assert demo.outcome() == "finished"
    return demo.arrays()


@pytest.mark.parametrize(
    ("method", "webgpu"),
    [("gradient-pursuit", True), ("gradient-pursuit", False), ("pursuit", True), ("agf", True)],
)
def test_units_follow_a_slider_from_where_they_are(open_demo, method, webgpu):
    knobs = {"steps": 150, "rate": 0.01} if method == "agf" else {}
    demo = open_demo(webgpu, method=method, contrast="abs(u)^a where a=2.5", **knobs)
    before = demo.run()
    if webgpu:
        demo.worker().evaluate(_COUNT_SHADERS)
    after = drag(demo, 2.6, 2.8, 3)
    assert not webgpu or demo.worker().evaluate("shaders") == 0
    assert demo.page.locator("#runs button").count() == 1
    assert after["steps"][-1] > before["steps"][-1]
    assert np.median(cosines(after["units"], before["units"])) > 0.9, "Tiles keep their places."

    # The first unit has no neighbour to avoid, so it is at a maximum of the new objective.
    z = demo.in_python()[1].samples
    slants = []
    for w in (before["units"][0], after["units"][0]):
        u = z @ w
        slants.append(1 - cosines([u * abs(u) @ z], [w])[0])
    assert slants[1] < slants[0] / 4
    expected = (abs(z @ after["units"].T) ** 3).mean(axis=0)
    np.testing.assert_allclose(after["expected_contrast"], expected, rtol=1e-3)
    assert demo.text("#score").endswith(f"R² {np.median(after['r2']):.2f}")
    assert "a%3D3&" in demo.text("#link")
    assert "a fresh run at the current values" in demo.text("#link-note")
    expect(demo.page.locator("#changed")).to_be_hidden()


def test_a_sliders_values_are_checked_before_it_is_moved(open_demo):
    note_requests = """globalThis.asked = [];
        const { postMessage } = Worker.prototype;
        Worker.prototype.postMessage = function (message, ...rest) {
            if (message.path?.[0] === "check") asked.push(message.argumentList[0].value);
            postMessage.call(this, message, ...rest);
        };"""
    text = "abs(u)^a where a="
    demo = open_demo(False, lambda page: page.add_init_script(note_requests), contrast=f"{text}2.5")
    wanted = {f"{text}{stop / 20:g}" for stop in range(101)} - {preset.text for preset in PRESETS}
    demo.page.wait_for_function(f"asked.length === {len(wanted)}")
    assert set(demo.page.evaluate("asked")) == wanted
    drag(demo, 2.55, 4.35)
    assert demo.page.evaluate("asked.length") == len(wanted)


def test_the_units_wait_at_a_flat_value_and_follow_in_mid_run(open_demo):
    demo = open_demo(contrast="abs(u)^a where a=1.5", **ENDLESS)
    demo.start()
    demo.page.fill(SLIDER, "2")
    expect(demo.page.locator("#editor")).to_contain_text("flat on whitened data")
    expect(demo.page.locator("#changed")).to_be_visible()
    assert demo.text("#link") == ""
    steps = demo.steps()
    demo.page.fill(SLIDER, "3")
    # A unit is sub-Gaussian below 2, and sparse above.
    demo.page.click("#sheet [aria-label='Unit 1']")
    sparse = "/kurtosis[1-9]/.test(document.querySelector('#unit-summary').textContent)"
    demo.page.wait_for_function(sparse)
    assert demo.steps() > steps
    demo.page.click("#stop")
    assert demo.outcome() == "stopped"


@pytest.mark.parametrize("webgpu", [True, False])
def test_an_example_to_steer_is_one_click_away(open_demo, webgpu):
    demo = open_demo(webgpu)
    demo.page.click("#example")
    expect(demo.page.locator(SLIDER)).to_be_focused()
    demo.page.wait_for_function("figures.textContent")
    assert demo.page.input_value("#method") == ("agf" if webgpu else "gradient-pursuit")


def test_a_fast_run_is_replayed_unless_it_is_skipped_or_motion_is_unwanted(open_demo):
    still = open_demo(webgpu=False)
    still.run()
    assert still.page.is_hidden("#skip")

    demo = open_demo(webgpu=False, motion="no-preference")
    demo.page.clock.install()
    demo.press_run()
    demo.page.clock.pause_at(demo.page.evaluate("Date.now()") / 1000 + 0.3)
    while demo.page.get_attribute("#demo", "data-state") != "finished":
        demo.page.wait_for_timeout(200)
        demo.page.clock.run_for(20)
    assert demo.sheet() != still.sheet()
    demo.page.dispatch_event("#skip", "click")
    demo.page.clock.run_for(100)
    assert demo.sheet() == still.sheet()
    demo.page.clock.resume()

    demo.press_run()
    expect(demo.page.locator("#skip")).to_be_visible()
    expect(demo.page.locator("#skip")).to_be_hidden()
    assert (demo.outcome(), demo.sheet()) == ("finished", still.sheet())


def test_an_earlier_run_comes_back_with_its_settings_and_its_data(open_demo):
    demo = open_demo()
    first, sheet = demo.run(), demo.sheet()
    demo.page.click("#objectives >> text=u^4/4")
    demo.set(seed=4, dims=9)
    demo.run()
    thumbnails = demo.page.locator("#runs button")
    expect(thumbnails.locator("code")).to_have_text(["u^4/4", "-log(cosh(u))"])
    score = np.median(fit_gabors(first["basis"]).r2)
    assert float(thumbnails.last.locator("b").text_content()[3:]) == pytest.approx(score, abs=0.02)

    thumbnails.last.click()
    expect(demo.page.locator("#objective")).to_have_value("-log(cosh(u))")
    assert demo.sheet() == sheet
    expect(demo.page.locator("#changed")).to_be_hidden()
    assert agreement(demo.arrays(), *demo.in_python()) > 0.9999
    demo.page.fill("#slider input", "4")
    expect(demo.page.locator("#unit-summary")).not_to_contain_text("steps")
    expect(demo.page.locator("#unit")).to_be_visible()


@pytest.mark.parametrize(
    ("settings", "fault", "cure"),
    [
        ({"contrast": "u^4", "rate": 1, "steps": 200}, "did not converge", "rate=auto"),
        ({"contrast": "cosh(u)", "patches": 500}, "single patches", "patches=5000"),
        (
            {"method": "agf", "rate": 0.9, "steps": 10},
            "had not settled",
            "dims=16 --set units=4 --set steps=10",
        ),
    ],
)
def test_a_poor_run_says_so_in_view_and_offers_a_remedy(open_demo, settings, fault, cure):
    demo = open_demo(**settings)
    demo.page.set_viewport_size({"width": 1366, "height": 680})
    demo.run()
    demo.page.evaluate("scrollTo(0, 0)")
    expect(demo.page.locator("#advice")).to_contain_text(fault)
    for part in ("#state", "#score", "#advice", "#remedy"):
        expect(demo.page.locator(part)).to_be_in_viewport(ratio=1)
    command = demo.text("#command")
    demo.page.click("#remedy")
    expect(demo.page.locator("#runs button")).to_have_count(2)
    assert command != demo.text("#command")
    assert cure in demo.text("#command")
