"""A served folder, and a browser to visit it."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from harness.browser import launch, serving


@contextmanager
def visiting(folder: Path, webgpu: bool = False) -> Iterator[tuple[Browser, str]]:
    """The browser, and the folder's address."""
    with serving(folder) as address, sync_playwright() as playwright:
        yield launch(playwright, webgpu, webgpu and bool(shutil.which("nvidia-smi"))), address
