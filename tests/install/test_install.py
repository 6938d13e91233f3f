"""gaborlab as its users install it: in a clean environment, far from the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect

from gaborlab.data.data_sets import PHOTOGRAPHS
from tests.live.demo_page import SMALL, DemoPage

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(("origin", "python"), [("wheel", "python3.14"), ("git", sys.executable)])
def test_two_commands_turn_photographs_into_a_site(
    origin, python, tmp_path, serve_folder, open_page
):
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}

    def run(*words):
        subprocess.run(words, check=True, cwd=tmp_path, env=environment)

    assert shutil.which(python), f"This test needs {python} on PATH."
    run(python, "-m", "venv", "env")
    programs, source = tmp_path / "env" / "bin", f"git+{ROOT.as_uri()}"
    if origin == "wheel":
        run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", ".", ROOT)
        (source,) = tmp_path.glob("*.whl")
        # Its users need no Node.
        environment["PATH"] = str(programs)
    run(programs / "pip", "install", "--quiet", source)

    (packages,) = (tmp_path / "env").glob("lib/python3*/site-packages")
    assert not (packages / "runs").exists()
    files = [file for file in packages.rglob("*") if file.is_file()]
    assert sum(file.stat().st_size for file in files) < 400e6

    (tmp_path / "runs.py").write_text("raise SystemExit('The user’s own runs.py was imported.')")
    (tmp_path / "photos").mkdir()
    for name in ("camera", "chelsea", "grass"):
        Image.open(PHOTOGRAPHS / f"{name}.png").save(tmp_path / "photos" / f"{name}.jpg")
    small = ("--set", "patches=20000", "--set", "dims=32", "--set", "steps=50")
    run(programs / "gaborlab", "run", "fastica", "--images", "photos", *small, "--out", "runs/mine")
    run(programs / "gaborlab", "site", "--runs", "runs")
    run(programs / "gaborlab", "export", "ica_M192_logcosh", "published.png")
    check = "import gaborlab; assert gaborlab.load_run('runs/mine').r2.mean() > 0.8"
    run(programs / "python", "-c", check)

    site = serve_folder(tmp_path / "_site")
    tab = open_page(f"{site}01-sparse-coding/#01c").get_by_role("tabpanel")
    expect(tab).to_contain_text("32 units in 32 dimensions, on photos", timeout=60_000)
    typed = {"contrast": "-log(2 + u^2)"}
    demo = DemoPage(open_page(webgpu=True)).open(f"{site}02-live/", SMALL | typed)
    assert len(demo.run()["basis"]) == SMALL["units"]
