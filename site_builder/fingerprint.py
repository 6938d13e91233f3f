"""Short names for the content of files."""

import hashlib
from functools import cache
from pathlib import Path

import gaborlab
import wgsl
from site_builder.paths import PACKAGE, TEMPLATES


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def digests(folder: Path, pattern: str = "*") -> dict[str, str]:
    """Of the files under a folder, by their relative paths."""
    files = sorted(path for path in folder.rglob(pattern) if path.is_file())
    return {path.relative_to(folder).as_posix(): digest(path.read_bytes()) for path in files}


def fingerprint(*values: object) -> str:
    """Of plain values, whose `repr` says all about them."""
    return digest(repr(values).encode())[:16]


@cache
def own_code() -> str:
    """Changes with any module or template of gaborlab, so that nobody need say which matter."""
    packages = (PACKAGE, *(Path(package.__path__[0]) for package in (gaborlab, wgsl)))
    return fingerprint(digests(TEMPLATES), [digests(folder, "*.py") for folder in packages])
