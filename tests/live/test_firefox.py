"""The demo in a second browser, whose WebGPU is another implementation."""

import shutil
import zipfile

import numpy as np
import pytest
from selenium.webdriver import Firefox, FirefoxOptions, FirefoxService
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

from tests.live.demo_page import HAS_ENDED, SMALL, agreement, link, run_command

BROWSER = shutil.which("firefox-esr") or shutil.which("firefox")
DRIVER = shutil.which("geckodriver")

pytestmark = pytest.mark.skipif(not (BROWSER and DRIVER), reason="needs Firefox and geckodriver")


@pytest.fixture
def firefox(tmp_path):
    options = FirefoxOptions()
    options.binary_location = BROWSER
    options.add_argument("--headless")
    preferences = {
        "dom.webgpu.enabled": True,
        "gfx.webgpu.ignore-blocklist": True,
        "network.dns.disabled": True,
        "network.proxy.type": 0,
        "browser.download.folderList": 2,
        "browser.download.dir": str(tmp_path),
    }
    for name, value in preferences.items():
        options.set_preference(name, value)
    with Firefox(options, FirefoxService(DRIVER)) as browser:
        yield browser


def test_a_typed_objective_runs_on_firefoxs_webgpu(firefox, live_url, tmp_path):
    def find(name):
        return firefox.find_element("id", name)

    wait = WebDriverWait(firefox, 90, poll_frequency=0.1).until
    firefox.get(link(live_url, SMALL | {"units": 3, "steps": 60}))
    wait(lambda _: find("run").is_enabled())
    assert find("adapter").text.startswith("WebGPU on")
    find("objective").clear()
    find("objective").send_keys("-sqrt(1 + u^2)", Keys.ENTER)
    wait(lambda _: firefox.execute_script(f"return {HAS_ENDED}"))
    assert find("state").text == "Finished", find("advice").text
    wait(lambda _: find("integrand").is_displayed() and find("save-npz").is_enabled())
    find("save-npz").click()

    saved = tmp_path / "live-gradient-pursuit.npz"
    wait(lambda _: zipfile.is_zipfile(saved))
    with np.load(saved) as arrays:
        assert agreement(arrays, *run_command(find("command").text)) > 0.9999
