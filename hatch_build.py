"""Puts the templates, the published runs and the bundled browser files into the wheel."""

import gzip
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# Two thirds of the browser's files by size. A site's build unpacks it.
WASM = "site_builder/assets/pyodide/pyodide.asm.wasm"


class BrowserFiles(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        npm = shutil.which("npm")
        if not npm:
            raise SystemExit("Building gaborlab from source needs Node 20 or later, with npm.")
        if not Path(self.root, "node_modules").is_dir():
            subprocess.run([npm, "ci", "--ignore-scripts"], cwd=self.root, check=True)
        subprocess.run([npm, "run", "--silent", "build"], cwd=self.root, check=True)
        build_data["force_include"]["templates"] = "site_builder/templates"
        build_data["force_include"]["runs/published"] = "gaborlab/published"
        self.scratch = TemporaryDirectory()
        packed = Path(self.scratch.name, "packed")
        packed.write_bytes(gzip.compress(Path(self.root, WASM).read_bytes(), mtime=0))
        build_data["force_include"][str(packed)] = f"{WASM}.gz"
