"""A folder served on loopback, and Chromium to visit it."""

import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from site_builder.serve import HOST, Server


@contextmanager
def visiting(folder: Path, webgpu: bool = False) -> Iterator[tuple[Browser, str]]:
    """The browser, and the folder's address."""
    flags = [f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {HOST}"]
    flags += ["--enable-unsafe-webgpu"] * webgpu
    with Server(folder, 0) as server, sync_playwright() as playwright:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        yield chromium, server.url
        server.shutdown()
