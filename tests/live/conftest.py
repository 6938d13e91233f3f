import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.live.demo_page import SMALL, DemoPage

LIVE = Path(__file__).parents[2] / "web" / "live"

# Long enough for a loaded machine; only a failing test waits it out.
expect.set_options(timeout=90_000)


@pytest.fixture(scope="session")
def javascript():
    """javascript(modules, body, **inputs) runs the body in Node, and gives what it returns.

    The modules' exports and the inputs are in scope. Arrays go in flat, and come out as lists.
    """

    def run(modules, body, **inputs):
        imports = (f"await import('{(LIVE / name).as_uri()}')" for name in modules.split())
        script = f"""
            import {{ readFileSync }} from "node:fs";
            Object.assign(globalThis, {", ".join(imports)}, JSON.parse(readFileSync(0, "utf8")));
            const result = await (async () => {{ {body} }})();
            console.log(JSON.stringify(result, (_, v) => (ArrayBuffer.isView(v) ? [...v] : v)));
        """
        given = json.dumps(inputs, default=lambda array: np.ravel(array).tolist())
        command = ["node", "--input-type=module", "--eval", script]
        return json.loads(subprocess.check_output(command, input=given, text=True))

    return run


@pytest.fixture(scope="session")
def live_folder(build_pages):
    return build_pages("live")


@pytest.fixture(scope="session")
def live_url(live_folder, serve_folder):
    return f"{serve_folder(live_folder)}02-live/"


@pytest.fixture
def open_demo(open_page, live_url):
    """open_demo(webgpu=True, before=None, **settings) opens the page by a link to a small run.

    `before` is given the browser's page while it is still blank. Unless `motion` is
    "no-preference", a fast run is not replayed.
    """

    def open_(webgpu=True, before=None, motion="reduce", **settings):
        page = open_page(webgpu=webgpu, reduced_motion=motion)
        if before:
            before(page)
        return DemoPage(page).open(live_url, SMALL | settings)

    return open_
