"""Saves runs, and never touches a file that gaborlab did not write."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from gaborlab.common.refusal import Refusal
from gaborlab.store.atomic import PARTIAL_FILE, write_files
from gaborlab.store.forms import reduce
from gaborlab.store.loading import is_run, load_run
from gaborlab.store.record import Keep
from gaborlab.store.record_file import (
    RECORD_FILE,
    TENSORS_FILE,
    NewerFormat,
    read_record_file,
    record_text,
    tensors_name,
)
from gaborlab.store.run import Run
from gaborlab.store.tensors import write_tensors

_NOT_IN_JSON = b"\0"
_DESKTOP_FILES = ("Thumbs.db", "desktop.ini")


def encode(run: Run, keep: Keep = "full") -> bytes:
    """All that `save` needs, which can be made on another machine."""
    kept = reduce(run, keep)
    tensors = write_tensors(kept)
    return record_text(kept.record, tensors) + _NOT_IN_JSON + tensors


def save(encoded: bytes, folder: str | Path) -> None:
    """Write a run, or replace the one in `folder`. The record lands last, in one rename."""
    folder = Path(folder)
    check_destination(folder)
    record, _, tensors = encoded.partition(_NOT_IN_JSON)
    write_files(folder, {tensors_name(tensors): tensors, RECORD_FILE: record})
    _remove_replaced_tensors(folder)


def save_run(
    run: Run, folder: str | Path, replace: bool = False, remedy: str = "pass replace=True"
) -> None:
    """In the form that it has. Unless told to, it replaces only a run of the very same numbers."""
    encoded = encode(run, run.record.keep)
    if not replace and is_run(folder):
        earlier = load_run(Path(folder).absolute())
        # Written afresh, since another release may have laid the same arrays out differently.
        if write_tensors(earlier) != encoded.partition(_NOT_IN_JSON)[2]:
            raise refusal_to_replace(folder, [], remedy)
    save(encoded, folder)


def refusal_to_replace(folder: str | Path, differences: Sequence[str], remedy: str) -> Refusal:
    detail = f" (it differs in {', '.join(differences)})" if differences else ""
    return Refusal(f"{folder} holds a different run{detail}. Choose another folder, or {remedy}.")


def check_destination(folder: str | Path) -> None:
    """Refuse a folder that `save` would refuse. Cheap, so call it before training."""
    folder = Path(folder)
    try:
        nearest = next(path for path in (folder, *folder.parents) if _is_taken(path))
        if not nearest.is_dir():
            raise Refusal(f"{nearest} is not a folder, so no run can be saved in it.")
        if not os.access(nearest, os.W_OK | os.X_OK):
            raise Refusal(f"Could not write to {nearest}: it is read-only.")
        names = sorted(path.name for path in folder.iterdir()) if nearest == folder else []
    except OSError as error:
        raise Refusal(f"Could not write to {folder}: {error.strerror}.") from error
    strangers = [n for n in names if not (n.startswith(".") or n in _DESKTOP_FILES)]
    strangers = [n for n in strangers if not TENSORS_FILE.fullmatch(n)]
    if strangers and not _holds_our_record(folder, names):
        raise Refusal(
            f"{folder} holds {strangers[0]}, which is not part of a run. "
            "Choose a new or an empty folder."
        )


def _is_taken(path: Path) -> bool:
    """Unlike `exists`, this sees a broken link, and raises for a name that is too long."""
    try:
        path.lstat()
    except (FileNotFoundError, NotADirectoryError):
        return False
    return True


def _holds_our_record(folder: Path, names: list[str]) -> bool:
    try:
        read_record_file(folder)
    except NewerFormat:
        raise
    except Refusal:
        # A damaged record is known for ours by the tensors beside it.
        return RECORD_FILE in names and any(map(TENSORS_FILE.fullmatch, names))
    return True


def _remove_replaced_tensors(folder: Path) -> None:
    paths = list(folder.iterdir())
    # A partial file means that another process is about to name its own tensors in the record.
    if any(PARTIAL_FILE.fullmatch(path.name) for path in paths):
        return
    current = read_record_file(folder).tensors
    for path in paths:
        if TENSORS_FILE.fullmatch(path.name) and path != current:
            with suppress(OSError):
                path.unlink()
