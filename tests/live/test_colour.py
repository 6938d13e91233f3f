"""Colour, and patches of other sizes."""

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from gaborlab.analysis import fit_gabors
from gaborlab.data.sources import load_images
from tests.live.demo_page import agreement

SPARSE = {"patches": None, "dims": None, "batch": 16, "inference_steps": 20, "units": 12}


@pytest.mark.parametrize(
    ("webgpu", "settings"),
    [
        (True, {"patch_size": 9}),
        (False, {"patches": None}),
        (True, {"patch_size": 8, "method": "sparsenet"} | SPARSE),
    ],
    ids=["gpu", "cpu, with shipped components", "sparse coding"],
)
def test_one_switch_makes_the_colour_run_that_python_makes(open_demo, webgpu, settings):
    requests = []

    def watch(page):
        page.context.on("request", lambda request: requests.append(request.url))

    demo = open_demo(webgpu, before=watch, images="samples", steps=12, **settings)
    side = settings.get("patch_size", 16)
    assert demo.run()["basis"].shape[1:] == (side, side)
    assert sum("pixels.bin" in url for url in requests) == 1, "Grey needs no other pixels."

    demo.page.check("#knob-colour")
    ours = demo.run()
    assert ours["basis"].shape[1:] == (side, side, 3)
    assert agreement(ours, *demo.in_python()) > 0.9999
    fits = fit_gabors(ours["basis"])
    np.testing.assert_allclose(ours["chroma"], fits.chroma, atol=1e-4)
    expect(demo.page.locator("#summary")).to_contain_text(f"chromatic{sum(fits.chroma > 0.5)} of")
    assert "colour=true" in demo.text("#link")


def test_large_patches_have_pythons_components_though_several_workers_find_them(open_demo):
    demo = open_demo(False, images="samples", colour="true", patch_size=19, patches=1200, steps=12)
    requests = []
    demo.page.context.on("request", lambda request: requests.append(request.url))
    assert agreement(demo.run(), *demo.in_python()) > 0.9999
    cores = demo.page.evaluate("navigator.hardwareConcurrency")
    assert cores == 1 or any("band-worker" in url for url in requests)


def test_own_pictures_keep_their_colour_and_grey_ones_say_that_they_have_none(open_demo, tmp_path):
    photograph = np.uint8(255 * load_images("samples", colour=True).images[1][:150, :201])
    Image.fromarray(photograph[..., 0]).save(tmp_path / "grey.png")
    Image.fromarray(photograph).save(tmp_path / "colour.png")
    demo = open_demo(color="true", patch_size=10, steps=20)
    demo.page.set_input_files("#pictures", [tmp_path / "grey.png"])
    expect(demo.page.locator("#notes")).to_contain_text("Read 1 picture")
    demo.press_run()
    assert demo.outcome() == "failed"
    assert "all grey" in demo.text("#advice")

    demo.page.set_input_files("#pictures", list(tmp_path.iterdir()))
    expect(demo.page.locator("#notes")).to_contain_text("Read 2 pictures")
    assert agreement(demo.run(), *demo.in_python(tmp_path)) > 0.9999
    demo.page.uncheck("#knob-colour")
    assert agreement(demo.run(), *demo.in_python(tmp_path)) > 0.9999


def test_more_components_than_a_patch_has_are_pointed_at(open_demo):
    demo = open_demo(webgpu=False, patch_size=8, dims=65)
    assert "at most 64" in demo.text("#knob-dims-problem")
    demo.page.check("#knob-colour")
    assert demo.text("#knob-dims-problem") == ""
