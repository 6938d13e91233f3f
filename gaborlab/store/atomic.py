"""Writes files so that each is either whole or as it was, whenever the process stops."""

import os
import re
import secrets
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import psutil

from gaborlab.common.refusal import Refusal

PARTIAL_FILE = re.compile(r"\.gaborlab-(\d{1,9})-[0-9a-f]{8}\.partial")


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """Put all the files on the disk, and only then give them their names, in order."""
    partials = {
        n: folder / f".gaborlab-{os.getpid()}-{secrets.token_hex(4)}.partial" for n in files
    }
    is_new = not os.path.lexists(folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        _remove_abandoned(folder)
        for name, data in files.items():
            with partials[name].open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
        for name, partial in partials.items():
            partial.replace(folder / name)
    except OSError as error:
        raise Refusal(f"Could not write to {folder}: {error.strerror}.") from error
    finally:
        for partial in partials.values():
            with suppress(OSError):
                partial.unlink()
        if is_new:
            with suppress(OSError):  # It goes only if it is empty, which is to say on failure.
                folder.rmdir()


def _remove_abandoned(folder: Path) -> None:
    for path in folder.iterdir():
        match = PARTIAL_FILE.fullmatch(path.name)
        if match and not psutil.pid_exists(int(match[1])):
            with suppress(OSError):  # It may be another user's, or have just been removed.
                path.unlink()
