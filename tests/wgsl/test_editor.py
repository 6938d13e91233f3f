"""The editor, and the compiler in Pyodide, in a real browser."""

import json
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

from site_builder.site import Site
from wgsl import compile_objective
from wgsl.describe import describe
from wgsl.presets import PRESETS

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
RUNTIME = ROOT / "node_modules/pyodide"
CASES = json.loads((HERE / "expressions.json").read_bytes())
PAGE = """<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">
<link rel="stylesheet" href="assets/site.css">
<link rel="stylesheet" href="assets/live/editor.css">
<script type="module" src="assets/live/editor_page.js"></script>
<main class="column"><div id="editor" class="wide"></div></main>"""
ARCHIVE = "assets/pyodide/python_stdlib.zip"
SAME_CODE = """
import marshal, sys, zipfile
ours, theirs = map(zipfile.ZipFile, sys.argv[1:])
for name in ours.namelist():
    a, b = ours.read(name), theirs.read(name)
    assert a[:4] == b[:4] and marshal.loads(a[16:]) == marshal.loads(b[16:]), name
"""


def build_editor_site(folder):
    subprocess.run(["node", ROOT / "web/build.js", "--out", folder / "assets", "live"], check=True)
    entries = [HERE / "editor_page.js", ROOT / "web/live/editor/editor.css"]
    options = ["--bundle", "--format=esm", "--entry-names=[name]"]
    command = [ROOT / "node_modules/.bin/esbuild", *entries, *options]
    subprocess.run([*command, "--log-level=warning", f"--outdir={folder}/assets/live"], check=True)
    site = Site(folder, assets=folder / "assets")
    site.write_json("setup.json", {"presets": [{"objective": describe(p.text)} for p in PRESETS]})
    site.write("index.html", PAGE)
    return folder


def enter(page, text, state):
    page.fill("#objective", text)
    page.wait_for_selector(f"#editor[data-state={state}]")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return build_editor_site(tmp_path_factory.mktemp("editor"))


@pytest.fixture(scope="module")
def url(site, serve_folder):
    return serve_folder(site)


@pytest.fixture(scope="module")
def loaded_page(chromium, url):
    with chromium(False).new_context() as context:
        context.set_default_timeout(90_000)
        page = context.new_page()
        page.goto(url)
        enter(page, "u^6", "valid")
        yield page


@pytest.fixture
def page(loaded_page):
    """One page for many tests, since Pyodide takes seconds to start."""
    errors = []

    def note(error):
        errors.append(error)

    loaded_page.on("pageerror", note)
    yield loaded_page
    loaded_page.remove_listener("pageerror", note)
    assert not errors


def test_a_preset_is_shown_without_pyodide(open_page, url):
    page = open_page()
    requests = []
    page.context.on("request", lambda request: requests.append(request.url))
    page.goto(url)
    page.wait_for_selector("#editor[data-state=valid] svg >> nth=1")
    assert page.evaluate("editor.objective()")["wgsl"] == compile_objective("-log(cosh(u))").wgsl
    assert not [request for request in requests if "pyodide" in request]


def test_pyodide_compiles_as_python_does(page):
    for case in CASES["accepted"]:
        compiled = page.evaluate("text => compiler.compile(text)", case["text"])
        objective = compile_objective(case["text"])
        assert (compiled["wgsl"], compiled["mathml"]) == (objective.wgsl, objective.mathml)
    for case in CASES["refused"]:
        enter(page, case["text"], "invalid")


def test_typing_shows_the_formula_the_plots_and_the_wgsl(page):
    page.fill("#objective", "")
    page.type("#objective", "|u|^2.5/3")
    page.wait_for_selector("#editor[data-state=valid]")
    assert page.text_content("math mfrac") == "|u|2.53"
    labels = page.eval_on_selector_all("#editor svg", "plots => plots.map((p) => p.ariaLabel)")
    assert labels == ["G(u) against u", "G′(u) against u"]
    assert not page.is_visible("#editor pre")
    page.click("text=Generated WGSL")
    assert page.inner_text("#editor pre").strip() == compile_objective("|u|^2.5/3").wgsl.strip()
    page.press("#objective", "Enter")
    assert page.evaluate("[changes.at(-1), submissions]") == ["|u|^2.5/3", 1]


def test_a_mistake_is_underlined_and_fixed_with_one_click(page):
    # The first letter takes two UTF-16 units, but is one character to Python.
    enter(page, "𝑢 - log(coshh(u))", "invalid")
    assert page.text_content("#editor mark") == "coshh"
    assert page.get_attribute("#objective", "aria-invalid") == "true"
    assert page.evaluate("changes.at(-1)") is None
    page.click("#objective-status button")
    page.wait_for_selector("#editor[data-state=valid]")
    assert page.input_value("#objective") == "𝑢 - log(cosh(u))"
    assert page.locator("#editor mark").count() == 0


def test_a_letter_becomes_a_slider_that_steers_while_it_is_dragged(page):
    enter(page, "|𝑢|^a", "invalid")
    page.click("#objective-status button")
    page.wait_for_selector("#editor[data-state=valid]")
    before = page.evaluate("editor.objective()")
    plot = page.inner_html("#editor svg >> nth=0")
    box = page.get_by_role("slider", name="a").bounding_box()
    middle = box["y"] + box["height"] / 2
    page.mouse.move(box["x"] + 0.6 * box["width"], middle)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] + 9, middle, steps=20)
    page.wait_for_function("steered.at(-1)?.text === '|𝑢|^a where a=5'")
    shaders = page.evaluate("steered.map((objective) => objective.steerable.wgsl)")
    assert set(shaders) == {before["steerable"]["wgsl"]}
    page.wait_for_function(
        "plot => document.querySelector('#editor svg').innerHTML != plot", arg=plot
    )

    # At 0 there is nothing to climb, but the slider stays in hand.
    page.mouse.move(box["x"] - 9, middle)
    page.wait_for_selector("#editor[data-state=invalid]")
    assert page.evaluate("[editor.text, steered.at(-1)]") == ["|𝑢|^a where a=0", None]
    page.mouse.move(box["x"] + box["width"] / 2, middle)
    page.wait_for_function("steered.at(-1)?.text === '|𝑢|^a where a=2.5'")
    page.mouse.up()


def test_a_slider_rewrites_only_its_own_value(page):
    enter(page, "relu(u-t)^a where t = 1/3, a = 2  # a = 2", "valid")
    page.get_by_role("slider", name="a").press("ArrowRight")
    page.wait_for_function("editor.text === 'relu(u-t)^a where t = 1/3, a = 2.05  # a = 2'")
    enter(page, "u^5", "valid")
    assert page.get_by_role("slider").count() == 0


def test_the_underline_follows_a_scrolled_text(page):
    enter(page, "u^3 + " * 50 + "coshh(u)", "invalid")
    page.press("#objective", "End")
    page.wait_for_function(
        """() => {
          const [mark, input] = ["mark", "input"].map(
            (tag) => document.querySelector(tag).getBoundingClientRect());
          return mark.left > input.right - 150 && mark.right < input.right;
        }"""
    )


def test_flatness_is_explained_only_for_whitened_data(page):
    enter(page, "3u^2", "valid")
    assert "flat on whitened data" in page.inner_text("#objective-status")
    page.evaluate("editor.whitened = false")
    assert page.inner_text("#objective-status") == ""
    page.evaluate("editor.whitened = true")


@pytest.mark.parametrize(
    ("text", "state"),
    [
        ("<img src=x onerror='globalThis.ran = 1'>", "invalid"),
        ("__import__('js').eval('ran = 1')", "invalid"),
        ("u; globalThis.ran = 1", "invalid"),
        ("x^3 # <img src=x onerror='globalThis.ran = 1'>", "invalid"),
        ("u^3 # <img src=x onerror='globalThis.ran = 1'>", "valid"),
        pytest.param("u+" * 5000, "invalid", id="too long"),
    ],
)
def test_text_stays_text(page, text, state):
    enter(page, text, state)
    assert page.locator("#editor img").count() == 0
    assert page.evaluate("globalThis.ran") is None


def test_half_a_character_is_a_mistake(page):
    page.evaluate(r"editor.setText('u + \ud835')")
    page.wait_for_selector("#editor[data-state=invalid]")
    assert "U+D835" in page.inner_text("#objective-status")


def test_a_late_answer_does_not_replace_a_newer_one(page):
    newest = page.evaluate(
        """async () => {
          editor.setText("coshhh(u)");
          editor.setText("u^4/4");
          await compiler.compile("u^7");
          return changes.at(-1);
        }"""
    )
    assert (newest, page.get_attribute("#editor", "data-state")) == ("u^4/4", "valid")


@pytest.mark.parametrize(
    "missing",
    ["compiler-worker.js", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip"],
)
def test_presets_work_when_pyodide_cannot_load(open_page, url, missing):
    page = open_page()
    page.context.route(f"**/{missing}*", lambda route: route.fulfill(status=404))
    page.goto(url)
    enter(page, "u^5", "unavailable")
    assert "only the presets" in page.inner_text("#objective-status")
    enter(page, "u^4/4", "valid")
    page.problems.clear()


def test_a_dropped_connection_can_be_tried_again(open_page, url):
    page = open_page(url)
    page.context.route("**/pyodide.mjs", lambda route: route.abort())
    enter(page, "u^5", "unavailable")
    page.problems.clear()
    page.context.unroute("**/pyodide.mjs")
    page.click("text=Try again")
    assert page.inner_text("#objective-status") == "Starting the compiler…"
    page.wait_for_selector("#editor[data-state=valid]")


def test_only_bytecode_is_shipped(site):
    with zipfile.ZipFile(site / ARCHIVE) as archive:
        assert {Path(name).suffix for name in archive.namelist()} == {".pyc"}


def test_the_compiler_imports_nothing_late():
    """The archive holds only what has been imported once the compiler is loaded."""
    for module in ROOT.glob("wgsl/*.py"):
        assert not re.search(r"^ +(from \S+ )?import ", module.read_text("utf-8"), re.M), module


def test_the_bytecode_is_what_pyodide_build_makes(site, tmp_path):
    lock = json.loads((RUNTIME / "pyodide-lock.json").read_bytes())
    python = shutil.which("python" + lock["info"]["python"].rpartition(".")[0])
    if not python or subprocess.run([python, "-c", "import pyodide_build"]).returncode:
        pytest.skip("pyodide-build needs Pyodide's own version of Python.")
    theirs = shutil.copy(RUNTIME / "python_stdlib.zip", tmp_path)
    with zipfile.ZipFile(theirs, "a") as archive:
        for module in ROOT.glob("wgsl/*.py"):
            archive.write(module, f"wgsl/{module.name}")
    subprocess.run([python, "-m", "pyodide_cli", "py-compile", "--silent", theirs], check=True)
    subprocess.run([python, "-c", SAME_CODE, site / ARCHIVE, theirs], check=True)
