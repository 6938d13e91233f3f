"""A run's record, to and from the JSON text of run.json."""

import hashlib
import json
import re
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, NamedTuple, get_args

from gaborlab.common.refusal import Refusal
from gaborlab.methods import METHODS, Method
from gaborlab.store.record import FORMAT_VERSION, Keep, Record

RECORD_FILE = "run.json"
TENSORS_FILE = re.compile(r"tensors-[0-9a-f]{16}\.npz")

_FORMAT = "gaborlab run"
_JSON_TYPES: dict[str, type | tuple[type, ...]] = {
    **dict.fromkeys(("name", "method", "backend", "hardware", "order"), str),
    **dict.fromkeys(("knobs", "images", "metrics", "curves"), dict),
    **dict.fromkeys(("tags", "steps"), list),
    **dict.fromkeys(("seconds", "flops", "shared_with"), (int, float)),
    **dict.fromkeys(("converged", "diverged_at"), (int, type(None))),
}


class NewerFormat(Refusal):
    """A run that only a later release can read."""


class RecordFile(NamedTuple):
    record: Record
    tensors: Path
    tensor_bytes: int


def tensors_name(tensors: bytes) -> str:
    """Named for its content, so that it can be checked, and can sit beside the one it replaces."""
    return f"tensors-{hashlib.sha256(tensors).hexdigest()[:16]}.npz"


def read_checked_tensors(file: RecordFile) -> bytes:
    path, size = file.tensors, file.tensor_bytes
    try:
        tensors = path.read_bytes()
    except OSError as error:
        raise Refusal(f"{path} cannot be read: {error.strerror}.") from error
    if len(tensors) != size:
        raise Refusal(f"{path} is damaged: it has {len(tensors):,} bytes instead of {size:,}.")
    if tensors_name(tensors) != path.name:
        raise Refusal(f"{path} is damaged: its content does not match the checksum in its name.")
    return tensors


def record_text(record: Record, tensors: bytes) -> bytes:
    entries = {"format": _FORMAT, "format_version": FORMAT_VERSION, **vars(record)}
    entries["tensors"] = {"file": tensors_name(tensors), "bytes": len(tensors)}
    # One field a line: easy to read and to compare, without a line for each number.
    lines = (
        f'"{key}": {json.dumps(value, allow_nan=False, separators=(",", ":"))}'
        for key, value in entries.items()
    )
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def read_record_file(folder: Path) -> RecordFile:
    path = folder / RECORD_FILE
    try:
        entries = json.loads(path.read_bytes())
    except OSError as error:
        raise Refusal(f"{path} cannot be read: {error.strerror}.") from error
    except ValueError as error:
        raise Refusal(f"{path} is damaged: it is not complete JSON ({error}).") from error
    if not isinstance(entries, dict) or entries.get("format") != _FORMAT:
        raise Refusal(f"{path} is not the record of a gaborlab run.")
    version = entries.get("format_version")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise NewerFormat(
            f"{folder} is in run format {version}, and this gaborlab reads formats up to "
            f"{FORMAT_VERSION}. Upgrade gaborlab."
        )
    entries = _of_an_older_run(entries) | entries
    if fault := _first_fault(entries):
        raise Refusal(f"{path} is damaged: its {fault!r} is missing or malformed.")
    record = Record(**{field.name: entries[field.name] for field in fields(Record)})
    # A run goes by its folder's name, so that renaming or copying the folder renames the run.
    name = (folder if folder.name not in ("", "..") else folder.resolve()).name
    name = name.encode(errors="replace").decode()
    shape = record.patch_shape and tuple(record.patch_shape)
    record = replace(
        record, name=name, patch_shape=shape, tags=tuple(record.tags), steps=tuple(record.steps)
    )
    return RecordFile(record, folder / entries["tensors"]["file"], entries["tensors"]["bytes"])


def _of_an_older_run(entries: dict[str, Any]) -> dict[str, Any]:
    """What a record means by lacking a field. Such runs were all of grey patches of images."""
    knobs, kind = entries.get("knobs"), METHODS.get(str(entries.get("method")))
    side = (knobs if isinstance(knobs, dict) else {}).get("patch_size", Method.patch_size)
    linear = kind is None or kind.is_linear()
    return {"patch_shape": [side, side], "started_from": None, "linear": linear}


def _first_fault(entries: dict[str, Any]) -> str | None:
    for field in fields(Record):
        kind = _JSON_TYPES.get(field.name, object)
        if field.name not in entries or not isinstance(entries[field.name], kind):
            return field.name
    tensors, count = entries.get("tensors"), len(entries["steps"])
    shape = entries["patch_shape"]
    sound = {
        "format_version": entries["format_version"] in range(1, FORMAT_VERSION + 1),
        "tags": set(map(type, entries["tags"])) <= {str},
        "patch_shape": shape is None
        or (isinstance(shape, list) and set(map(type, shape)) == {int}),
        "keep": entries["keep"] in get_args(Keep),
        "steps": set(map(type, entries["steps"])) == {int},
        "metrics": _are_numbers(list(entries["metrics"].values())),
        "curves": all(_are_numbers(c) and len(c) == count for c in entries["curves"].values()),
        "tensors": isinstance(tensors, dict)
        and TENSORS_FILE.fullmatch(str(tensors.get("file")))
        and isinstance(tensors.get("bytes"), int),
    }
    return next((name for name, holds in sound.items() if not holds), None)


def _are_numbers(values: Any) -> bool:
    return isinstance(values, list) and set(map(type, values)) <= {int, float, type(None)}
