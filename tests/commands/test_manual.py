"""The README and docs/, followed as a reader would. Only the size of a run is cut down."""

import doctest
import os
import re
import shlex
import subprocess
import textwrap
import warnings
from contextlib import chdir
from functools import cache
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import numpy as np
import pytest
from PIL import Image
from scipy.ndimage import gaussian_filter

import gaborlab as library
from gaborlab.data.data_sets import PHOTOGRAPHS
from gaborlab.store.model import Model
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
    np.save(home / "filters.npy", library.load_run("ica_M192_logcosh").filters[:9])
    (home / "sweep.toml").write_text(blocks(ROOT / "docs/batteries.md", "toml")[0])
    return home


@pytest.mark.parametrize("page", list(filter(commands, PAGES)), ids=lambda page: page.name)
def test_the_commands_work(page, home, examples):
    examples(page)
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


@pytest.fixture(scope="module")
def examples(home):
    """The names that a page's Python examples leave behind."""

    @cache
    def run(page):
        names = {"__name__": __name__}
        with chdir(home), warnings.catch_warnings(action="error"):
            for block in blocks(page, "python"):
                exec(compile(block, os.fspath(page), "exec", dont_inherit=True), names)
        return names

    return run


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name
)
def test_the_python_examples_run(page, examples):
    assert len(examples(page)) > 2


def test_the_examples_of_training_give_what_they_promise(examples):
    left = examples(ROOT / "docs/python.md")
    assert np.median(left["fits"].r2) > 0.8
    matches = np.abs(np.corrcoef(left["sources"].T, left["recovered"].T)[:3, 3:])
    assert matches.max(axis=1).min() > 0.99
    np.testing.assert_allclose(left["loaded"].transform(left["again"]), left["codes"], atol=1e-3)
    assert left["refined"].converged
    assert left["search"].best_params_ == {"estimator__dims": 3}
    assert left["search"].best_score_ > 0.95


def test_the_example_rule_finds_gabors_on_both_backends(examples):
    left = examples(ROOT / "docs/python.md")
    rule, images = left["TopK"], left["images"]
    runs = [left["autoencoder"], *(library.train(rule, images, seed=seed) for seed in (1, 2))]
    assert np.median([run.gabors.is_gabor.mean() for run in runs]) > 0.6
    ours, theirs = (library.train(rule, images, steps=2, backend=on) for on in ("numpy", "jax"))
    np.testing.assert_allclose(theirs.basis, ours.basis, atol=0.01 * np.abs(ours.basis).max())


def test_the_example_rule_has_a_tab_on_a_site_built_without_it(examples, home, tmp_path):
    examples(ROOT / "docs/python.md")
    gaborlab("site", "--runs", home / "my-runs/top-k", "--out", tmp_path)
    assert 'aria-controls="method-TopK"' in (tmp_path / "01-sparse-coding/index.html").read_text()


def test_the_tutorial_denoises_better_than_a_blur_and_its_sweep_shows_the_prior(examples, home):
    left = examples(ROOT / "docs/tutorial.md")
    blurred = (gaussian_filter(left["noisy"], width) for width in np.linspace(0.5, 2, 7))
    best_blur = min(np.std(picture - left["clean"]) for picture in blurred)
    assert np.std(left["denoised"] - left["clean"]) < 0.9 * best_blur
    weak, strong = (library.load_run(home / f"priors/beta-{beta}") for beta in (0.003, 0.3))
    assert weak.gabors.is_gabor.mean() < 0.3 < 0.7 < strong.gabors.is_gabor.mean()


def test_the_example_of_slow_features_finds_the_sine(examples):
    left = examples(ROOT / "docs/sfa.md")
    np.testing.assert_allclose(left["y"][:, 0], 2**0.5 * np.sin(left["t"]), atol=1e-3)


PUBLIC = [getattr(library, name) for name in library.__all__]
PUBLIC = [each for each in PUBLIC if each not in (library.Refusal, library.ObjectiveError)]
PUBLIC += [Model.transform, Model.inverse_transform, Model.sheet, Model.save]


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("public", PUBLIC, ids=lambda public: public.__name__)
def test_each_public_name_has_an_example_that_holds(public, tmp_path):
    names = vars(library) | {"np": np, "gaborlab": library, "__name__": __name__}
    example = doctest.DocTestParser().get_doctest(public.__doc__, names, public.__name__, None, 0)
    with chdir(tmp_path):
        outcome = doctest.DocTestRunner().run(example)
    assert outcome.attempted
    assert not outcome.failed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_make_targets_exist(page):
    text = page.read_text()
    for target in re.findall(r"\]\((?!http)([^)#]+)", text):
        assert (page.parent / target).exists()
    for target in re.findall(r"(?:`|^)make ([a-z-]+)(?:`| +[A-Z#]|$)", text, re.M):
        assert f"\n{target}:" in (ROOT / "Makefile").read_text()
