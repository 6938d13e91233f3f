"""The README and docs/, followed as a reader would. Only the size of a run is cut down."""

import os
import re
import shlex
import subprocess
import textwrap
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import numpy as np
import pytest
from PIL import Image

from gaborlab.data.data_sets import PHOTOGRAPHS
from site_builder.commands.battery import battery
from tests.command_line import GABORLAB, gaborlab

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    found = re.findall(rf"^ *```{language}\n(.*?)^ *```", page.read_text(), re.M | re.S)
    return list(map(textwrap.dedent, found))


def commands(page):
    lines = "".join(blocks(page, "sh")).splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("gaborlab ")]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """One folder for all pages, with the files that they take a reader to have."""
    home = tmp_path_factory.mktemp("home")
    (home / "photos").mkdir()
    Image.open(PHOTOGRAPHS / "chelsea.png").save(home / "photos" / "cat.jpg")
    np.save(home / "signal.npy", np.random.default_rng(0).normal(size=(500, 3)).cumsum(axis=0))
    (home / "sweep.toml").write_text(blocks(ROOT / "docs/batteries.md", "toml")[0])
    return home


@pytest.mark.parametrize("page", list(filter(commands, PAGES)), ids=lambda page: page.name)
def test_the_commands_work(page, home):
    for words in commands(page):
        words = [re.sub("^~", str(home), word) for word in words]
        if "--scheduler" in words:
            # tests/battery starts a cluster for this.
            assert battery.make_context("battery", words[1:]).params["scheduler"]
        elif words[0] == "serve":
            assert "gaborlab" in served_index(words, home)
        else:
            small = ["--set", "steps=3", "--set", "patches=3000"] * (words[0] == "run")
            gaborlab(*words, *small, cwd=home)


def served_index(words, home):
    command = [GABORLAB, *words, "--port", "0"]
    with subprocess.Popen(command, cwd=home, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
            return build_opener(ProxyHandler({})).open(address).read().decode()
        finally:
            server.kill()


def run_examples(page):
    names = {"__name__": __name__}
    for block in blocks(page, "python"):
        exec(compile(block, os.fspath(page), "exec", dont_inherit=True), names)
    return names


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name
)
def test_the_python_examples_run(page):
    assert len(run_examples(page)) > 2


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_make_targets_exist(page):
    text = page.read_text()
    for target in re.findall(r"\]\((?!http)([^)#]+)", text):
        assert (page.parent / target).exists()
    for target in re.findall(r"(?:`|^)make ([a-z-]+)(?:`| +[A-Z#]|$)", text, re.M):
        assert f"\n{target}:" in (ROOT / "Makefile").read_text()
