"""Tells whether the inputs of a product have changed, without reading them."""

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path


def fingerprint(*inputs: object) -> str:
    """A path counts by the names, sizes and times of its files; anything else by its repr."""
    described = [sorted(_stats(item)) if isinstance(item, Path) else item for item in inputs]
    return hashlib.sha256(repr(described).encode()).hexdigest()[:16]


def _stats(path: str | Path) -> Iterator[tuple[str, int, int]]:
    try:
        entries = list(os.scandir(path))
    except NotADirectoryError:
        status = Path(path).stat()
        yield str(path), status.st_size, status.st_mtime_ns
    except FileNotFoundError:
        return
    else:
        for entry in entries:
            if entry.name != "__pycache__":
                yield from _stats(entry.path)
