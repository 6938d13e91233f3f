"""Tells whether the inputs of a product have changed."""

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path


def fingerprint(*inputs: object) -> str:
    """A path counts by the names, sizes and times of its files; anything else by its repr."""
    described = [sorted(_stats(item)) if isinstance(item, Path) else item for item in inputs]
    return digest(repr(described).encode())


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def digests(folder: Path) -> dict[str, str]:
    """Of every file under a folder, by its relative path."""
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): digest(path.read_bytes()) for path in files}


def _stats(path: str | Path) -> Iterator[tuple[str, int, int]]:
    try:
        entries = list(os.scandir(path))
    except NotADirectoryError:
        status = Path(path).stat()
        yield str(path), status.st_size, status.st_mtime_ns
    except OSError:
        return
    else:
        for entry in entries:
            if entry.name != "__pycache__":
                yield from _stats(entry.path)
