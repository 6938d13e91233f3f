"""Finds stored runs and opens them."""

import difflib
import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from gaborlab.analysis.summary import json_number, kind_summary
from gaborlab.common.refusal import Refusal
from gaborlab.methods import Method
from gaborlab.store.record import Record
from gaborlab.store.record_file import (
    RECORD_FILE,
    RecordFile,
    read_checked_tensors,
    read_record_file,
)
from gaborlab.store.run import Run
from gaborlab.store.tensors import read_tensors

_IN_A_WHEEL = Path(__file__).parents[1] / "published"
PUBLISHED = _IN_A_WHEEL if _IN_A_WHEEL.is_dir() else Path(__file__).parents[2] / "runs/published"


def load_run(run: str | Path, rule: type[Method[Any]] | None = None) -> Run:
    """Open a run by its folder, or a published run by its name.

    Its `basis` and `filters` are K × side × side. The run of a rule of your own opens without the
    class, but needs it as `rule` to `transform` by the rule's own `encode`.

    >>> gaborlab.load_run("ica_M192_logcosh").basis.shape
    (192, 16, 16)
    """
    file = read_record_file(_folder_of(run))
    if rule and rule.name != file.record.method:
        raise Refusal(f"{run} is a run of {file.record.method}, not of {rule.name}.")
    loaded = as_stored(file)
    return replace(loaded, record=up_to_date(file.record, lambda: loaded), rule=rule)


def read_record(folder: str | Path) -> Record:
    file = read_record_file(Path(folder))
    return up_to_date(file.record, lambda: as_stored(file))


def as_stored(file: RecordFile) -> Run:
    record, loaded = file.record, read_tensors(file.record, read_checked_tensors(file))
    checkpoints = {"metrics": 0, "final": 1}.get(record.keep, len(record.steps))
    if checkpoints != (0 if loaded.unit_track is None else len(loaded.unit_track)):
        raise Refusal(
            f"{file.tensors.parent} is damaged: its record does not describe its tensors."
        )
    return loaded


def up_to_date(record: Record, load: Callable[[], Run]) -> Record:
    """A record from before there were kinds of unit counts every good fit as a Gabor."""
    if "gabor_share" not in record.metrics or "blob_share" in record.metrics:
        return record
    run = load()
    counted = kind_summary(run.gabors, run.per_unit["cluster"])
    metrics = {name: json_number(value) for name, value in counted.items()}
    return replace(record, metrics=record.metrics | metrics)


def is_run(folder: str | Path) -> bool:
    """Whether a whole run is there: a sound record, and the very tensors that it names."""
    try:
        read_checked_tensors(read_record_file(Path(folder)))
    except Refusal:
        return False
    return True


def run_folders(directory: str | Path) -> list[Path]:
    """The runs in a directory, by name; or the directory itself, if it is a run."""
    directory = Path(directory)
    try:
        folders = [path for path in sorted(directory.iterdir()) if _has_record(path)]
    except OSError as error:
        raise Refusal(f"The runs in {directory} cannot be listed: {error.strerror}.") from error
    return folders or ([directory] if _has_record(directory) else [])


def find_runs(directory: Path) -> dict[str, Path]:
    """The runs at any depth, each once, named by their paths. Hidden folders are passed over."""

    def refuse(error: OSError) -> None:
        raise Refusal(f"The runs in {error.filename} cannot be listed: {error.strerror}.")

    found, seen = {}, set()
    for name, inner, files in os.walk(directory, onerror=refuse, followlinks=True):
        folder, place = Path(name), Path(name).resolve()
        is_new = place not in seen
        seen.add(place)
        inner[:] = sorted(each for each in inner if is_new and not each.startswith("."))
        if is_new and RECORD_FILE in files:
            path = place.name if folder == directory else folder.relative_to(directory).as_posix()
            found[path.encode(errors="replace").decode()] = folder
    if not found:
        raise Refusal(f"There are no runs in {directory}. Make one with `gaborlab run`.")
    return found


def list_runs(directory: str | Path = PUBLISHED) -> list[Record]:
    """The record of each of `run_folders`."""
    return [read_record(folder) for folder in run_folders(directory)]


def _has_record(folder: Path) -> bool:
    return os.path.lexists(folder / RECORD_FILE)


def _folder_of(run: str | Path) -> Path:
    path = Path(run)
    if _has_record(path):
        return path
    if path.name == RECORD_FILE and os.path.lexists(path):
        return path.parent
    if len(path.parts) == 1 and _has_record(PUBLISHED / path):
        return PUBLISHED / path
    if os.path.lexists(path):
        inside = run_folders(path) if path.is_dir() else []
        hint = f" It holds runs, such as {inside[0]}." if inside else ""
        raise Refusal(f"{run} is not a run: there is no {RECORD_FILE} in it.{hint}")
    published = [record.parent.name for record in PUBLISHED.glob(f"*/{RECORD_FILE}")]
    hint = "".join(f" Did you mean {n}?" for n in difflib.get_close_matches(str(run), published, 1))
    raise Refusal(f"{run} is neither a folder nor the name of a published run.{hint}")
