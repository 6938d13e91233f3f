"""Short names for the content of files."""

import hashlib
import os
import sys
from pathlib import Path

import gaborlab
import wgsl
from site_builder.paths import PACKAGE, TEMPLATES

_NOT_CODE = {"__pycache__", "assets", "published"}


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def digests(folder: Path) -> dict[str, str]:
    """Of the files under a folder, by their relative paths."""
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): digest(path.read_bytes()) for path in files}


def fingerprint(*values: object) -> str:
    """Of plain values, whose `repr` says all about them."""
    return digest(repr(values).encode())[:16]


def own_code() -> str:
    """Changes with any file of gaborlab or any library, so that nobody need say which matter."""
    # Files that were edited while Python ran may have been read before the edit, or after it.
    return fingerprint(_AS_IMPORTED, _installation())


def _installation() -> str:
    files: list[Path] = []
    for package in (TEMPLATES, PACKAGE, *map(Path, (*gaborlab.__path__, *wgsl.__path__))):
        for folder, inner, names in os.walk(package):
            inner[:] = sorted(set(inner) - _NOT_CODE)
            files += (Path(folder, name) for name in sorted(names))
    libraries = {path.name for folder in sys.path for path in Path(folder).glob("*.dist-info")}
    contents = [(file.name, digest(file.read_bytes())) for file in files if file.is_file()]
    return fingerprint(sys.version, sorted(libraries), contents)


_AS_IMPORTED = _installation()
