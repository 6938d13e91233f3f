"""Puts the objective compiler into a site, for Pyodide to run in the visitor's browser."""

import io
import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from functools import partial
from pathlib import Path

import wgsl
from gaborlab.common.refusal import Refusal
from site_builder.fingerprint import digest
from site_builder.site import Files, Site
from wgsl.describe import describe
from wgsl.presets import PRESETS

PYTHON_VARIABLE = "GABORLAB_PYODIDE_PYTHON"

_STANDARD_LIBRARY = "python_stdlib.zip"
_PROBE = """
import importlib.util, sys
if importlib.util.find_spec("pyodide_build"):
    print(*sys.version_info[:2], sep=".")
"""


def add_compiler(site: Site) -> dict[str, object]:
    """Writes the compiler beside Pyodide, and returns what the page's `Compiler` is set up with."""
    runtime = site.assets / "pyodide"
    version = runtime_version(runtime)
    archives = {
        "wgsl.zip": _source_archive(),
        _STANDARD_LIBRARY: (runtime / _STANDARD_LIBRARY).read_bytes(),
    }
    if python := bytecode_python(version):
        for name, source in archives.items():
            make = partial(_to_bytecode, python, name, source)
            archives[name] = site.cached(Path(name).stem, make, version, digest(source))[name]
    else:
        print(
            "The live demo's compiler ships as source, and takes a few seconds to start. For "
            f"bytecode, set {PYTHON_VARIABLE} to a Python {version} that has pyodide-build.",
            file=sys.stderr,
        )
    site.write_files(f"{site.asset_folder}/pyodide", archives)
    return {
        "archive": f"wgsl.zip?v={digest(archives['wgsl.zip'])[:16]}",
        "presets": [
            {"rate": preset.rate, "note": preset.note, "objective": describe(preset.text)}
            for preset in PRESETS
        ],
    }


def runtime_version(runtime: Path) -> str:
    """The Python that Pyodide is, such as "3.14"."""
    lock = json.loads((runtime / "pyodide-lock.json").read_bytes())
    return ".".join(lock["info"]["python"].split(".")[:2])


def bytecode_python(version: str) -> str | None:
    """An interpreter of that version with pyodide-build. Another's bytecode would not load."""
    chosen = os.environ.get(PYTHON_VARIABLE)
    for candidate in [chosen] if chosen else [sys.executable, f"python{version}"]:
        if python := shutil.which(candidate):
            probe = subprocess.run([python, "-c", _PROBE], capture_output=True, text=True)
            if probe.stdout.strip() == version:
                return str(Path(python).absolute())
    if chosen:
        raise Refusal(f"{PYTHON_VARIABLE}: {chosen} is not a Python {version} with pyodide-build.")
    return None


def _source_archive() -> bytes:
    """The compiler's modules. Kernels and plans reach the page as data, without Pyodide."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for module in sorted(Path(wgsl.__file__).parent.glob("*.py")):
            # With no date, the same code gives the same bytes, and browsers keep their copy.
            member = zipfile.ZipInfo(f"wgsl/{module.name}")
            archive.writestr(member, module.read_bytes(), zipfile.ZIP_DEFLATED)
    return content.getvalue()


def _to_bytecode(python: str, name: str, source: bytes) -> Files:
    with tempfile.TemporaryDirectory() as folder:
        archive = Path(folder, name)
        archive.write_bytes(source)
        command = [python, "-m", "pyodide_cli", "py-compile", "--silent", str(archive)]
        result = subprocess.run(command, capture_output=True, text=True, cwd=folder)
        if result.returncode:
            cause = (result.stderr or result.stdout).strip().rpartition("\n")[2]
            raise Refusal(f"pyodide-build could not compile {name}: {cause}")
        return {name: archive.read_bytes()}
