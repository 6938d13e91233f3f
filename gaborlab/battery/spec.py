"""Reads a battery file into jobs."""

import itertools
import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace
from math import prod
from pathlib import Path
from typing import Any, get_args

from gaborlab.common.refusal import Refusal, unknown
from gaborlab.methods import configure
from gaborlab.store import Keep
from gaborlab.training.job import Job, located

MOST_RUNS = 20_000

_DEFAULTS: dict[str, Any] = {"images": "olshausen", "keep": "full", "tags": []}
_NOT_KNOBS = {*_DEFAULTS, "method", "name"}
_WINDOWS_HINT = "Put a Windows path in single quotes."
_SAFE_NAME = re.compile(r"\w[\w.+=-]{0,149}")


def read_battery(path: Path) -> list[Job]:
    """Every run of the file, once. A run that is listed twice gets the tags of both."""
    try:
        # Windows editors put a byte-order mark first.
        document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        return _merge(_jobs(document, path.parent))
    except UnicodeDecodeError:
        raise Refusal(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        escape = "\\" in str(error) or "hex" in str(error)
        raise Refusal(f"{path} is not valid TOML: {error}. {_WINDOWS_HINT * escape}") from None
    except Refusal as refusal:
        raise Refusal(f"{path}: {refusal}") from None


def _jobs(document: dict[str, Any], folder: Path) -> Iterator[Job]:
    for key in document.keys() - {*_DEFAULTS, "runs"}:
        raise unknown("top-level key", key, [*_DEFAULTS, "runs"])
    tables = document.pop("runs", None)
    if not _are_tables(tables):
        raise Refusal("there is no [[runs]] table.")
    total = 0
    for number, table in enumerate(tables, 1):
        try:
            cases = table.pop("cases", [{}])
            if not _are_tables(cases):
                raise Refusal("cases must be a list of tables, such as [{alpha = 2}, {alpha = 3}].")
            for case in cases:
                settings = _DEFAULTS | document | table | case
                grid = {k: v for k, v in settings.items() if isinstance(v, list) and k != "tags"}
                size = prod(map(len, grid.values()))
                total += size
                if not size or total > MOST_RUNS:
                    raise Refusal(
                        f"it has over {MOST_RUNS:,} runs." if size else "a list is empty."
                    )
                for values in itertools.product(*grid.values()):
                    point = dict(zip(grid, values, strict=True))
                    yield _job(settings | point, list(case | point), folder)
        except Refusal as refusal:
            raise Refusal(f"[[runs]] number {number}: {refusal}") from None


def _are_tables(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, dict) for v in value)


def _job(settings: Mapping[str, Any], varied: list[str], folder: Path) -> Job:
    for key in ("method", "images", "keep"):
        if not isinstance(settings.get(key), str):
            raise Refusal(f"{key} must be given, as text.")
    if settings["keep"] not in get_args(Keep):
        raise unknown("form to keep", settings["keep"], get_args(Keep))
    tags = settings["tags"]
    if not isinstance(tags, list) or not all(isinstance(tag, str) for tag in tags):
        raise Refusal('tags must be a list of words, such as ["shown"].')
    knobs = {key: value for key, value in settings.items() if key not in _NOT_KNOBS}
    method = configure(settings["method"], knobs)
    # Knobs appear in names as they were typed, so a contrast keeps its short name.
    name = _name(asdict(method) | dict(settings), varied)
    images = settings["images"]
    if re.search(r"[\x00-\x1f]", images):
        raise Refusal(f"images is {images!r}, with a control character. {_WINDOWS_HINT}")
    source = located(images.replace("\\", "/"), folder)
    return Job(name, method, source, tuple(tags), settings["keep"])


def _name(values: Mapping[str, Any], varied: list[str]) -> str:
    def spell(key: str) -> str:
        if key not in values:
            raise unknown("knob", key, values)
        text = str(values[key]).replace("*", "x").replace("/", "over").replace("^", "pow")
        return re.sub(r"[^\w.+-]+", "-", text).rstrip("-.")

    parts = [f"{key}={{{key}}}" for key in varied if key not in ("method", "tags", "keep")]
    pattern = str(values.get("name", "_".join(["{method}", *parts])))
    name = re.sub(r"\{(\w+)\}", lambda field: spell(field[1]), pattern)
    if not _SAFE_NAME.fullmatch(name):
        raise Refusal(f"the name {name!r} must be up to 150 letters, digits and . _ + = -")
    return name


def _merge(jobs: Iterator[Job]) -> list[Job]:
    merged: dict[str, Job] = {}
    for job in jobs:
        # Some file systems ignore case.
        first = merged.setdefault(job.name.lower(), job)
        if (first.method, first.source) != (job.method, job.source):
            raise Refusal(f"two different runs are called {job.name!r}. Give each its own name.")
        merged[job.name.lower()] = replace(first, tags=tuple(dict.fromkeys(first.tags + job.tags)))
    return list(merged.values())
