"""The manual's recipe for a new method, followed to the letter in a copy of the project."""

import os
import re
import shutil
import textwrap
from pathlib import Path

import numpy as np

from gaborlab import load_run
from tests.command_line import gaborlab
from tests.live.demo_page import DemoPage

ROOT = Path(__file__).parents[2]
SIZES = {"patches": 2000, "dims": 8, "units": 8, "steps": 5, "rate": 0.5}


def follow_the_recipe(project):
    for folder in ("gaborlab", "runs", "site_builder", "templates", "wgsl"):
        shutil.copytree(ROOT / folder, project / folder)
    manual = (ROOT / "docs/architecture.md").read_text()
    files = re.findall(r"^\d\. Write `(.+?)`.*?```\w+\n(.*?)^ *```", manual, re.M | re.S)
    assert len(files) == 3
    for name, content in files:
        (project / name).write_text(textwrap.dedent(content))
    listing = project / "gaborlab/methods/__init__.py"
    imported = "from gaborlab.methods.ascent import Ascent\n\\1    Ascent,\n)"
    listing.write_text(re.sub(r"(?ms)^(_IN_TAB_ORDER.*?)^\)", imported, listing.read_text()))


def test_it_adds_a_method_to_the_command_the_site_and_the_live_page(
    tmp_path, serve_folder, open_page
):
    follow_the_recipe(tmp_path / "project")
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(tmp_path / "project")}}
    command = [
        "run",
        "ascent",
        "--images",
        "samples",
        *(f"--set={k}={v}" for k, v in SIZES.items()),
    ]
    for backend in ("numpy", "jax", "webgpu"):
        gaborlab(*command, "--backend", backend, "--out", f"mine/{backend}", **options)
    expected = load_run(tmp_path / "mine/numpy")
    for backend in ("jax", "webgpu"):
        np.testing.assert_allclose(
            load_run(tmp_path / "mine" / backend).basis, expected.basis, atol=1e-3
        )

    gaborlab("site", "--runs", "mine", **options)
    site = tmp_path / "_site"
    assert "Every unit climbs" in (site / "01-sparse-coding/index.html").read_text()
    settings = SIZES | {"method": "ascent", "images": "samples"}
    page = open_page(webgpu=True, reduced_motion="reduce")
    live = DemoPage(page).open(f"{serve_folder(site)}02-live/", settings).run()
    basis = live["basis"][expected.per_unit["index"]]
    np.testing.assert_allclose(basis, expected.basis, atol=1e-3)
