"""The page around a run: controls, links, storage, pictures and access."""

import base64
import json
from pathlib import Path

import numpy as np
import pytest
from PIL import ExifTags, Image
from playwright.sync_api import expect

from gaborlab.data.sources import load_images
from site_builder.live.data import add_data_sets
from site_builder.site import Site
from tests.live.demo_page import SMALL, DemoPage, agreement
from wgsl.presets import PRESETS

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
KEY = "gaborlab.objectives"
PRESET_TEXTS = [preset.text for preset in PRESETS]


def buttons(demo):
    return demo.page.locator("#objectives button").all_text_contents()


def edit_list(demo, text):
    demo.page.click("text=Edit the list")
    demo.page.fill("#objective-list", text)


def reload(demo):
    demo.page.reload()
    demo.reach("ready")


def test_a_wrong_setting_is_pointed_at_and_the_last_run_is_kept(open_demo):
    demo = open_demo(webgpu=False)
    demo.run()
    sheet = demo.sheet()
    for name, text in [("patches", ""), ("rate", "-1"), ("steps", "1e99"), ("units", "17")]:
        right = demo.page.input_value(f"#knob-{name}")
        demo.set(**{name: text})
        demo.page.evaluate("advanced.open = false")
        demo.page.click("#run")
        expect(demo.page.locator(f"#knob-{name}")).to_be_focused()
        assert "must be" in demo.text(f"#knob-{name}-problem")
        demo.set(**{name: right})
    assert (demo.outcome(), demo.sheet()) == ("finished", sheet)


def test_the_link_and_the_address_reproduce_the_run(open_demo, open_page):
    demo = open_demo(webgpu=False)
    demo.page.select_option("#images", "samples")
    demo.page.click("#objectives >> text=-log(1+u^2)")
    demo.set(seed=9, dims=4)
    demo.set(dims=40)
    assert demo.page.input_value("#knob-units") == "4", "Typing 40 passes through 4."
    demo.set(units=40, dims=6)
    first = demo.run()
    assert len(first["basis"]) == 6, "A complete basis stays complete when M changes."
    expect(demo.page).to_have_url(demo.text("#link"))
    again = DemoPage(open_page()).open(demo.text("#link"), {})
    assert np.array_equal(again.run()["basis"], first["basis"])
    with Image.open(again.download("#save-png")) as picture:
        assert picture.width == 1.5 * picture.height
        assert np.asarray(picture.convert("L")).std() > 20


def test_a_new_method_keeps_the_data_and_a_typed_expression(open_demo):
    demo = open_demo(webgpu=False, seed=3)
    for method, role in [("infomax", "log prior"), ("sparsenet", "log prior"), ("agf", "σ")]:
        demo.page.select_option("#method", method)
        assert role in demo.text("#role")
    assert "--set 'contrast=abs(u)^2.5' --set patches=4000 --set dims=16" in demo.text("#command")
    assert "--set seed=3" in demo.text("#command")
    demo.page.click("#objectives >> text=abs(u)^3/3")
    demo.page.select_option("#method", "fastica")
    assert demo.page.input_value("#objective") == "abs(u)^3/3"


def test_a_change_of_method_and_back_loses_nothing(open_demo):
    demo = open_demo(webgpu=False, rate=0.25)
    demo.page.click("#objectives >> text=u^4/4")
    expect(demo.page.locator("#command")).to_contain_text("u^4/4")
    command = demo.text("#command")
    for method in ("hebbian", "sparsenet", "gradient-pursuit"):
        demo.page.select_option("#method", method)
    expect(demo.page.locator("#command")).to_have_text(command)


def test_what_cannot_run_has_no_link_and_is_not_stored(open_demo):
    demo = open_demo(webgpu=False)
    demo.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    demo.run()
    demo.set(seed=5)
    demo.page.click("#copy-link")
    expect(demo.page.locator("#copied")).to_have_text("The link is copied.")
    assert "seed=5" in demo.page.evaluate("navigator.clipboard.readText()")
    for text, seed in [("u^", 5), ("u^2", 5), ("u^4/4", "x")]:
        demo.page.fill("#objective", text)
        demo.set(seed=seed)
        demo.page.wait_for_selector("#editor:not([data-state=checking])")
        assert [demo.text(each) for each in ("#link", "#command", "#copied")] == [""] * 3
        assert demo.page.is_disabled("#copy-link")
        assert demo.page.is_disabled("#keep-objective") == (text != "u^2")


def test_text_from_a_link_stays_text_and_a_flat_objective_does_not_run(open_demo):
    markup = "<img src=x onerror=window.ran=1>"
    demo = open_demo(webgpu=False, contrast=markup, images=markup, rate=markup, **{markup: 1})
    demo.page.wait_for_selector("#editor[data-state=invalid]")
    assert demo.text("#notes").count(markup) == 2
    assert demo.page.evaluate("[window.ran, demo.querySelector('img')]") == [None, None]

    demo.page.evaluate("location.hash = 'contrast=u^2'")
    demo.page.wait_for_selector("#editor[data-state=valid]")
    demo.page.click("#run")
    expect(demo.page.locator("#objective")).to_be_focused()
    assert "flat on whitened data" in demo.text("#editor")
    assert (demo.text("#state"), demo.text("#notes")) == ("Ready", "")


def test_presets_run_when_pyodide_cannot_load(open_demo):
    demo = open_demo(webgpu=False)
    demo.page.context.route("**/pyodide/**", lambda route: route.abort())
    demo.page.fill("#objective", "u^6")
    demo.page.click("#run")
    expect(demo.page.locator("#editor")).to_contain_text("could not be loaded")
    assert demo.text("#state") == "Ready"
    demo.page.click("#objectives >> text=exp(-u^2/2)")
    demo.run()
    demo.page.problems[:] = [text for text in demo.page.problems if "ERR_FAILED" not in text]


def test_the_list_is_kept_in_format_1_and_a_reset_can_be_undone(open_demo):
    demo = open_demo(webgpu=False)
    assert buttons(demo) == PRESET_TEXTS
    edit_list(demo, " u^6 \n\n<b>u</b>\nu^6")
    demo.page.click("#keep-objective")
    mine = ["u^6", "<b>u</b>", PRESET_TEXTS[0]]
    stored = json.loads(demo.page.evaluate(f"localStorage['{KEY}']"))
    assert stored == {"version": 1, "objectives": mine}
    reload(demo)
    assert buttons(demo) == mine
    demo.page.click("text=Edit the list")
    demo.page.click("text=Reset to the presets")
    assert buttons(demo) == PRESET_TEXTS
    demo.page.click("text=Undo the reset")
    reload(demo)
    assert buttons(demo) == mine


def test_a_corrupt_list_gives_the_presets_and_is_left_alone(open_demo):
    demo = open_demo(webgpu=False)
    wrong = ["{oops", "null", '{"version":1,"objectives":[1]}', '{"version":2,"objectives":[]}']
    for stored in wrong:
        demo.page.evaluate(f"(stored) => localStorage['{KEY}'] = stored", stored)
        reload(demo)
        assert buttons(demo) == PRESET_TEXTS
        assert "cannot be read" in demo.text("#list-note")
        assert demo.page.evaluate(f"localStorage['{KEY}']") == stored


def test_blocked_storage_is_said_and_stops_nothing(open_demo):
    block = """Object.defineProperty(window, "localStorage", {
        get() { throw new DOMException("Access is denied.", "SecurityError"); } })"""
    demo = open_demo(webgpu=False, before=lambda page: page.add_init_script(block))
    edit_list(demo, "u^4/4")
    assert buttons(demo) == ["u^4/4"]
    assert "not storing the list" in demo.text("#list-note")
    demo.run()


def test_own_pictures_are_read_as_python_reads_them_and_never_sent(open_demo, tmp_path):
    photographs = [np.uint8(255 * image) for image in load_images("samples").images]
    colour = np.stack([photographs[0], photographs[1], photographs[0].T], axis=-1)
    Image.fromarray(colour[:200]).save(tmp_path / "b colour.png")
    Image.fromarray(np.tile(photographs[1], (4, 4))[:1601, :1703]).save(tmp_path / "a large.png")
    sideways = Image.Exif()
    sideways[ExifTags.Base.Orientation] = 6
    Image.fromarray(photographs[2]).save(tmp_path / "c.jpg", exif=sideways, quality=95)
    (tmp_path / "notes.txt").write_text("not a picture")

    demo = open_demo(webgpu=False, steps=20)
    sent = []
    demo.page.context.on("request", lambda request: sent.append(request.method))
    demo.page.set_input_files("#pictures", [tmp_path / "notes.txt"])
    expect(demo.page.locator("#notes")).to_contain_text("No picture could be used")
    files = demo.page.evaluate_handle("new DataTransfer()")
    for path in sorted(tmp_path.iterdir(), reverse=True):
        add = "(to, [text, name]) => to.items.add(new File([Uint8Array.fromBase64(text)], name))"
        files.evaluate(add, [base64.b64encode(path.read_bytes()).decode(), path.name])
    demo.page.dispatch_event("#sheet", "drop", {"dataTransfer": files})
    expect(demo.page.locator("#notes")).to_contain_text("Read 3 pictures")
    assert "notes.txt is not a picture" in demo.text("#notes")
    assert agreement(demo.run(), *demo.in_python(tmp_path)) > 0.9999
    assert set(sent) <= {"GET"}
    assert "images=own&" in demo.text("#link")

    demo.page.evaluate("scrollTo(0, 900)")
    demo.page.set_input_files("#pictures", [tmp_path / "c.jpg"])
    expect(demo.page.locator("#changed")).to_be_visible()
    expect(demo.page.locator("#notes")).to_be_in_viewport()


@pytest.mark.needs_data("cifar10", "olshausen")
@pytest.mark.parametrize("asked", [False, True])
def test_olshausens_images_are_bundled_only_on_request(tmp_path, asked):
    data_sets = add_data_sets(Site(tmp_path, bundle_olshausen=asked), "live")
    assert [each["name"] for each in data_sets] == ["cifar10", "samples"] + ["olshausen"] * asked
    assert [each["pixels"][0]["isBytes"] for each in data_sets] == [True, True] + [False] * asked
    assert len(list(tmp_path.rglob("*pixels.bin"))) == len(data_sets) + 2, "Two have colour too."


def test_with_no_data_the_samples_go_under_their_own_name(tmp_path, monkeypatch):
    monkeypatch.setenv("GABORLAB_DATA", str(tmp_path / "empty"))
    (only,) = add_data_sets(Site(tmp_path, bundle_olshausen=True), "live")
    assert (only["name"], only["title"]) == ("samples", "Sample photographs")


@pytest.mark.parametrize(("width", "scheme"), [(1400, "light"), (360, "dark")])
def test_it_works_by_keyboard_fits_the_screen_and_passes_axe(open_page, live_url, width, scheme):
    page = open_page(
        viewport={"width": width, "height": 800}, color_scheme=scheme, reduced_motion="reduce"
    )
    demo = DemoPage(page).open(live_url, SMALL)
    page.evaluate("for (const details of demo.querySelectorAll('details')) details.open = true")
    page.press("#knob-seed", "Enter")
    assert demo.outcome() == "finished"
    expect(page.locator("#inspector h2")).to_have_text("Unit 1")
    page.focus("#view")
    for key in ("Tab", "ArrowRight", "ArrowDown"):
        page.keyboard.press(key)
    expect(page.locator("#inspector h2")).to_have_text("Unit 4")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.add_script_tag(path=AXE)
    violations = page.evaluate("axe.run().then(({ violations }) => violations)")
    assert [(v["id"], v["nodes"][0]["html"]) for v in violations if v["impact"] != "minor"] == []
