"""Run in Pyodide, since bytecode loads only in the version of Python that made it.

Writes one archive: the objective compiler, and those modules of the standard library that it and
Pyodide's start have imported. So `wgsl` must import all that it needs as it is loaded.
"""

import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo


def pack(project: str, target: str) -> None:
    sys.dont_write_bytecode = True
    sys.path.append(project)
    import_module("wgsl.describe")
    imported = {getattr(module, "__file__", None) for module in sys.modules.values()}
    import py_compile  # Not before, or it would be shipped.

    library = next(path for path in sys.path if path.endswith(".zip"))
    with ZipFile(library) as standard:
        names = [name for name in standard.namelist() if f"{library}/{name}" in imported]
        sources = {name: standard.read(name) for name in names}
    sources |= {f"wgsl/{path.name}": path.read_bytes() for path in Path(project).glob("wgsl/*.py")}

    # With no dates, the same code gives the same bytes, and browsers keep their copy.
    undated = py_compile.PycInvalidationMode.UNCHECKED_HASH
    with ZipFile(target, "w") as archive, TemporaryDirectory() as folder:
        source, compiled = Path(folder, "module.py"), Path(folder, "module.pyc")
        for name in sorted(sources):
            source.write_bytes(sources[name])
            py_compile.compile(str(source), str(compiled), name, True, invalidation_mode=undated)
            archive.writestr(ZipInfo(f"{name}c"), compiled.read_bytes(), ZIP_DEFLATED)
