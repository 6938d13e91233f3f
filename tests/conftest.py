"""Real browsers, served folders and built sites, for any test that needs them."""

import os
import subprocess
from contextlib import ExitStack
from functools import cache, partial
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright

from harness.browser import launch, provide_vulkan, serving
from site_builder.serve import HOST

os.environ["GABORLAB_OFFLINE"] = "1"
# Backends are compared step for step, and a GPU's rounding can move a threshold's crossing.
os.environ.setdefault("JAX_PLATFORMS", "cpu")

ROOT = Path(__file__).parent.parent
DATA_FILES = {"olshausen": "IMAGES.mat", "cifar10": "cifar-10-batches-bin/data_batch_1.bin"}
# Long enough for a loaded machine; only a failing test waits it out.
TIMEOUT_MS = 90_000


def pytest_configure(config):
    config.addinivalue_line("markers", "needs_data(*names): skip unless these data sets are here")
    provide_vulkan()


def pytest_runtest_setup(item):
    folder = os.environ.get("GABORLAB_DATA")
    for name in (name for mark in item.iter_markers("needs_data") for name in mark.args):
        if not (folder and Path(folder, DATA_FILES[name]).is_file()):
            pytest.skip(f"GABORLAB_DATA does not hold {name}")


@pytest.fixture(scope="session")
def serve_folder(tmp_path_factory):
    """serve_folder(folder) is the folder's address, under a sub-path, with a final slash."""
    root = tmp_path_factory.mktemp("served")
    with serving(root) as address:

        def serve(folder):
            name = f"sub-path-{len(list(root.iterdir()))}"
            (root / name).symlink_to(Path(folder).resolve())
            return f"{address}{name}/"

        yield serve


@pytest.fixture(scope="session")
def build_pages(tmp_path_factory):
    """build_pages("live", ..., **options) bundles and builds those pages, and gives the folder."""
    from site_builder.build import build_site

    bundles = {"results": "viewer", "index": "home"}

    def build(*pages, **options):
        folder = tmp_path_factory.mktemp("site")
        names = {bundles.get(page, page) for page in pages}
        script = ["node", ROOT / "web/build.js", "--out", folder / "assets", *names]
        subprocess.run(script, check=True)
        return build_site(out=folder / "site", pages=pages, assets=folder / "assets", **options)

    return build


@pytest.fixture(scope="session")
def chromium():
    """chromium(webgpu) is a browser, started when it is first asked for."""
    with sync_playwright() as playwright:
        yield cache(partial(launch, playwright))


@pytest.fixture
def open_page(chromium):
    """open_page(url, webgpu=False, **context_options) is a page in a fresh profile.

    The test fails on a console error, an uncaught exception, a missing file or a request that
    leaves the site. A test that expects one takes it out of `page.problems`.
    """
    problems = []
    with ExitStack() as contexts:

        def open_(url=None, webgpu=False, **options):
            context = contexts.enter_context(chromium(webgpu).new_context(**options))
            context.set_default_timeout(TIMEOUT_MS)
            _watch(context, problems)
            page = context.new_page()
            page.problems = problems
            if url:
                page.goto(url)
            return page

        yield open_
    assert not problems


@pytest.fixture(scope="session")
def bundle_module(tmp_path_factory, serve_folder):
    """bundle_module(path) is the address of an empty page with that module beside it."""
    addresses = {}

    def bundle(path):
        if path not in addresses:
            folder = tmp_path_factory.mktemp("module")
            (folder / "index.html").write_text('<!doctype html><link rel="icon" href="data:,">')
            options = ["--bundle", "--format=esm", "--log-level=warning"]
            esbuild = ROOT / "node_modules/.bin/esbuild"
            command = [esbuild, ROOT / path, *options, f"--outfile={folder / 'module.js'}"]
            subprocess.run(command, check=True)
            addresses[path] = serve_folder(folder)
        return addresses[path]

    return bundle


@pytest.fixture
def open_module(open_page, bundle_module):
    """open_module("web/shared/x.js", webgpu=False) is a page with it as the global `module`."""

    def open_(path, webgpu=False):
        page = open_page(bundle_module(path), webgpu)
        page.evaluate("async () => { globalThis.module = await import('./module.js'); }")
        return page

    return open_


def _watch(context, problems):
    def on_request(request):
        address = urlsplit(request.url)
        inside = address.hostname == HOST and address.path.startswith("/sub-path-")
        if address.scheme in ("http", "https") and not inside:
            problems.append(f"request outside the site: {request.url}")

    def on_response(response):
        if response.status >= 400:
            problems.append(f"{response.status}: {response.url}")

    def on_console(message):
        if message.type == "error":
            problems.append(f"console: {message.text}")

    context.on("request", on_request)
    context.on("response", on_response)
    context.on("console", on_console)
    context.on("weberror", lambda error: problems.append(f"uncaught: {error.error}"))
