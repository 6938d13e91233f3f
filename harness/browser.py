"""Chromium, a folder served to it on loopback, and its software GPU."""

import ctypes
import os
import shutil
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from playwright.sync_api import Browser, Playwright, sync_playwright

from site_builder.serve import HOST, Server

_REAL_GPU = [
    *("--enable-features=Vulkan", "--use-angle=vulkan", "--disable-vulkan-surface"),
    *("--ignore-gpu-blocklist", "--enable-gpu"),
]
_OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {HOST}",
]
_MESA = Path("/usr/share/vulkan/icd.d")
# A distribution's `chromium` is a script, and its files are in one of these.
_CHROMIUM_FOLDERS = ("/usr/lib/chromium", "/usr/lib64/chromium-browser")


@contextmanager
def serving(folder: Path) -> Iterator[str]:
    """The folder's address."""
    with Server(folder, 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server.url
        finally:
            server.shutdown()


def launch(playwright: Playwright, webgpu: bool = False, real_gpu: bool = False) -> Browser:
    """A browser that can reach nothing but loopback."""
    flags = _OFFLINE + ["--enable-unsafe-webgpu"] * webgpu + _REAL_GPU * real_gpu
    return playwright.chromium.launch(executable_path=_chromium(playwright), args=flags)


@cache
def provide_vulkan() -> None:
    """Where Mesa's software driver is missing, lend Chromium's to wgpu, here and in children."""
    if sys.platform != "linux" or any(_MESA.glob("lvp_icd*")):
        return
    with sync_playwright() as playwright:
        folders = [_chromium(playwright).resolve().parent, *map(Path, _CHROMIUM_FOLDERS)]
    for folder in folders:
        driver, loader = folder / "vk_swiftshader_icd.json", folder / "libvulkan.so.1"
        if driver.exists():
            os.environ["VK_ADD_DRIVER_FILES"] = str(driver)
            if loader.exists():
                ctypes.CDLL(str(loader))
                paths = [os.environ.get("LD_LIBRARY_PATH"), str(folder)]
                os.environ["LD_LIBRARY_PATH"] = ":".join(filter(None, paths))
            return


def _chromium(playwright: Playwright) -> Path:
    """The one on PATH, or else Playwright's own, which is fetched the first time."""
    path = Path(shutil.which("chromium") or playwright.chromium.executable_path)
    if not path.exists():
        install = [sys.executable, "-m", "playwright", "install", "--no-shell", "chromium"]
        subprocess.run(install, check=True)
    return path
