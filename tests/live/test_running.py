"""A run under the visitor's hands, and on a GPU that misbehaves."""

import pytest
from playwright.sync_api import expect

from tests.live.demo_page import ENDLESS, agreement

STEEP = "exp(u^2/4)"
either_engine = pytest.mark.parametrize("webgpu", [True, False], ids=["gpu", "cpu"])


def wait_until_still(demo):
    steps = None
    while steps != (steps := demo.steps()):
        demo.page.wait_for_timeout(400)
    return steps


@either_engine
def test_pause_resume_and_stop(open_demo, webgpu):
    demo = open_demo(webgpu, **ENDLESS)
    demo.start()
    demo.page.click("#pause")
    demo.reach("paused")
    steps, figures = wait_until_still(demo), demo.text("#figures")
    demo.page.click("#pause")
    expect(demo.page.locator("#figures")).not_to_have_text(figures)
    demo.page.click("#pause")
    demo.page.click("#stop")
    assert demo.outcome() == "stopped"
    expect(demo.page.locator("#run")).to_be_focused()
    expect(demo.page.locator("#sheet .active")).to_have_count(0)
    assert demo.arrays()["steps"][-1] > steps


@either_engine
def test_changes_in_mid_run_wait_for_the_next_run(open_demo, webgpu):
    demo = open_demo(webgpu, **ENDLESS)
    demo.start()
    demo.page.click("#objectives >> text=u^4/4")
    demo.set(dims=9, units=3, patches=2000, steps=25, seed=3)
    expect(demo.page.locator("#changed")).to_be_visible()
    assert "contrast=u^4/4" in demo.text("#command")
    assert "not the sheet's" in demo.text("#link-note")
    assert demo.text("#state") == "Running"

    arrays = demo.run()
    assert agreement(arrays, *demo.in_python()) > 0.9999
    expect(demo.page.locator("#changed")).to_be_hidden()


def test_a_finished_unit_can_be_inspected_while_the_rest_climb(open_demo):
    demo = open_demo(dims=96, units=96, rate=1, tolerance=0, steps=100)
    demo.start()
    expect(demo.page.locator("#units tbody tr").nth(1)).to_be_visible()
    demo.page.click("#sheet [aria-label='Unit 2']")
    expect(demo.page.locator("#inspector h2")).to_have_text("Unit 2")
    expect(demo.page.locator("#sheet .active")).to_have_count(1)
    demo.page.click("#pause")
    areas = demo.arrays()["expected_contrast"]
    assert f"area {areas[1]:.3g}".replace("-", "−") in demo.text("#integrand")
    axes = "(charts) => charts.map((svg) => [0, 5].map(svg.scale('x').apply))"
    density, contrast, integrand = demo.page.locator("#unit .chart > svg").evaluate_all(axes)
    assert density == contrast == integrand
    assert "did not converge in 100 steps" in demo.text("#advice")


def test_the_slider_goes_back_through_the_checkpoints(open_demo):
    demo = open_demo(webgpu=False)
    final, last = demo.run(), demo.sheet()
    steps = final["steps"]
    assert list(steps[:3]) == [1, 2, 3]
    demo.page.fill("#slider input", "2")
    expect(demo.page.locator("#sheet .active")).to_have_attribute("aria-label", "Unit 1")
    assert demo.text("#slider span").startswith(f"3 of {steps[-1]:,}")
    assert demo.sheet() != last

    demo.page.fill("#slider input", str(len(steps) - 4))
    expect(demo.page.locator("#units-time")).to_contain_text(f"of 4 units, as at step {steps[-4]}.")
    assert f"step {steps[-4]}" in demo.text("#files-note")
    earlier = demo.arrays()
    assert list(earlier["steps"]) == list(steps[:-3])
    assert (earlier["r2"][0], earlier["converged"][-1]) == (final["r2"][0], 0)
    assert demo.page.locator("#units tbody tr").count() == earlier["converged"].sum()
    demo.page.fill("#slider input", str(len(steps) - 1))
    expect(demo.page.locator("#sheet .active")).to_have_count(0)
    assert demo.sheet() == last


def test_fifty_restarts_leave_no_more_buffers_than_one_run(open_demo):
    demo = open_demo(patches=1000, dims=8, units=2, steps=5)
    worker = demo.watch_gpu()
    demo.set(seed=1)
    held = "[buffers.size, [...buffers].reduce((sum, { size }) => sum + size, 0)]"
    demo.run()
    after_one = worker.evaluate(held)
    assert after_one[0] > 0

    demo.set(**ENDLESS)
    for restart in range(50):
        # Some are cut short while climbing, and the rest while they prepare new data or compile.
        demo.set(floor=10.0 ** -(4 + restart % 3))
        demo.start() if restart % 5 == 0 else demo.press_run()
    demo.set(steps=5)
    demo.run()
    for _ in range(100):
        if worker.evaluate(held) == after_one:
            break
        demo.page.wait_for_timeout(100)
    assert worker.evaluate(held) == after_one


def test_a_lost_device_ends_the_run_keeps_its_units_and_is_replaced(open_demo):
    demo = open_demo(**ENDLESS)
    worker = demo.watch_gpu()
    demo.start()
    worker.evaluate("device.destroy()")
    assert demo.outcome() == "failed"
    assert "GPU was lost" in demo.text("#advice")
    assert demo.arrays()["basis"][0].any()

    demo.set(steps=10)
    assert agreement(demo.run(), *demo.in_python()) > 0.9999
    worker.evaluate("device.destroy()")
    assert agreement(demo.run(), *demo.in_python()) > 0.9999


def test_a_gpu_that_is_slow_to_come_back_is_asked_for_again(open_demo):
    demo = open_demo(method="fastica", steps=3)
    worker = demo.watch_gpu()
    demo.run()
    worker.evaluate("navigator.gpu.requestAdapter = async () => null; device.destroy()")
    demo.press_run()
    assert demo.outcome() == "failed"
    worker.evaluate("delete navigator.gpu.requestAdapter")
    demo.run()


def test_sizes_beyond_the_adapters_limits_are_refused(open_demo):
    demo = open_demo(steps=5)
    demo.watch_gpu().evaluate(
        """Object.defineProperty(
            GPUSupportedLimits.prototype, "maxStorageBufferBindingSize", { value: 2 ** 25 })"""
    )
    demo.set(patches=50_000, dims=192)
    demo.press_run()
    assert demo.outcome() == "failed"
    assert "allows 32 MiB. Use fewer patches" in demo.text("#advice")
    demo.set(patches=1000, dims=8)
    demo.run()


@pytest.mark.parametrize(
    ("webgpu", "settings", "outcome", "remedy"),
    [
        (True, {"method": "infomax", "rate": 1000}, "diverged", "Run at rate 0.01"),
        (True, {"method": "agf", "contrast": "exp(u^2)"}, "diverged", "Run abs(u)^2.5"),
        (False, {"contrast": "exp(u^4/4)", "rate": 1000}, "diverged", "Run -log(cosh(u))"),
        (True, {"method": "hebbian", "contrast": STEEP, "rate": 1}, "failed", "Let the rate set"),
        (True, {"method": "fastica", "contrast": STEEP}, "failed", "Run -log(cosh(u))"),
    ],
)
def test_a_run_that_breaks_down_says_why_and_offers_a_change_that_works(
    open_demo, webgpu, settings, outcome, remedy
):
    demo = open_demo(webgpu, units=None, steps=8, **settings)
    demo.press_run()
    assert demo.outcome() == outcome
    if outcome == "diverged":
        assert "stopped being finite" in demo.text("#advice")
    else:
        assert "Nothing overflowed" in demo.text("#advice")
        assert demo.in_python()[0].diverged_at is None
    assert demo.text("#remedy").startswith(remedy)
    demo.page.click("#remedy")
    demo.reach("finished")


def test_the_page_answers_while_the_worker_is_stuck(open_demo):
    demo = open_demo(webgpu=False, **ENDLESS)
    demo.start()
    demo.worker().evaluate("setTimeout(() => { for (;;); }, 200)")
    steps = wait_until_still(demo)
    demo.page.fill("#slider input", "0")
    demo.set(rate="fast")
    expect(demo.page.locator("#sheet .active")).to_have_count(1)
    assert "Rate must be" in demo.text("#knob-rate-problem")
    assert demo.steps() == steps


def test_a_data_file_that_is_cut_short_is_reported_and_fetched_again(open_demo):
    def cut_short(page):
        page.context.route("**/*pixels.bin", lambda route: route.fulfill(body=b"\0" * 1000))

    demo = open_demo(webgpu=False, before=cut_short)
    demo.press_run()
    assert demo.outcome() == "failed"
    assert "did not arrive whole" in demo.text("#advice")
    demo.page.context.unroute("**/*pixels.bin")
    demo.run()


def test_stop_and_restart_work_while_the_download_is_stalled(open_demo):
    stalled = []

    def stall(page):
        page.context.route("**/*pixels.bin", lambda route: stalled.append(route))

    demo = open_demo(webgpu=False, before=stall)
    demo.press_run()
    expect(demo.page.locator("#state")).to_have_text("Loading the images…")
    demo.page.click("#stop")
    assert demo.outcome() == "stopped"
    demo.press_run()
    demo.page.wait_for_timeout(2100)
    demo.page.context.route("**/*pixels.bin", lambda route: route.continue_())
    demo.run()
