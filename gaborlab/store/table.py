"""A folder of runs as a table: one row a run."""

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeAlias

from gaborlab.common.refusal import Refusal
from gaborlab.methods.knobs import spell
from gaborlab.store.record import Record
from gaborlab.store.sealing import content_to_replace, write_file

Row: TypeAlias = dict[str, Any]

_ENCODING = "utf-8-sig"  # Without the mark, Excel takes the text for a local code page.
_HEADLINES = ("median_r2", "gabor_share", "distinct", "median_kurtosis", "converged", "diverged_at")
# What a spreadsheet or pandas would take for a formula, a number, a date or a missing value.
_NOT_PLAINLY_TEXT = re.compile(
    r"\s*[=+\-@'].*|[\d\s.,:/%-]*\d[\d\s.,:/%-]*(e[+-]?\d+)?|true|false|inf|nan|n/?a|null|(?-i:None)",
    re.IGNORECASE | re.DOTALL,
)


def as_text(records: Sequence[Record]) -> str:
    """For a terminal: the knobs that tell a method's runs apart, and the main measures."""
    rows, values = list(map(_row, records)), dict[tuple[str, str], set[object]]()
    for record in records:
        for name, value in {"images": record.images.get("name"), **record.knobs}.items():
            values.setdefault((record.method, name), set()).add(value)
    varied = dict.fromkeys(name for (_, name), seen in values.items() if len(seen) > 1)
    columns = [
        [name, *(_shown(row.get(name)) for row in rows)]
        for name in ("name", "method", *varied, *_HEADLINES)
        if any(row.get(name) is not None for row in rows)
    ]
    padded = [[cell.ljust(max(map(len, column))) for cell in column] for column in columns]
    return "\n".join("  ".join(line).rstrip() for line in zip(*padded, strict=True))


def write_csv(records: Sequence[Record], path: Path, replace: bool = False) -> None:
    """Every knob and metric. An untouched table of some of these runs is brought up to date."""
    if path.suffix.lower() != ".csv":
        raise Refusal(f"{path} must end in .csv.")
    if (earlier := content_to_replace(path)) and not replace:
        lines = csv.reader(io.StringIO(earlier.decode(_ENCODING, "replace"), newline=None))
        names = {line[0] for line in lines if line}
        if earlier != _csv([record for record in records if _cell(record.name) in names]):
            raise Refusal(
                f"{path} exists, and holds something other than a table of these runs. "
                "Choose another name, or add --replace."
            )
    write_file(_csv(records), path)


def _csv(records: Sequence[Record]) -> bytes:
    rows = list(map(_row, records))
    knobs = (name for record in records for name in record.knobs)
    columns = dict.fromkeys(["name", "method", *knobs, *(name for row in rows for name in row)])
    text = io.StringIO()
    cells = ([row.get(name) for name in columns] for row in rows)
    csv.writer(text).writerows(map(_cell, line) for line in [columns, *cells])
    return text.getvalue().encode(_ENCODING)


def _row(record: Record) -> Row:
    facts = {
        "images": record.images.get("name"),
        "tags": " ".join(record.tags),
        "backend": record.backend,
        "seconds": record.seconds,
        "converged": record.converged,
        "diverged_at": record.diverged_at,
    }
    return facts | record.metrics | record.knobs | {"name": record.name, "method": record.method}


def _cell(value: object) -> object:
    """A leading apostrophe is a spreadsheet's own mark of text."""
    return f"'{value}" if isinstance(value, str) and _NOT_PLAINLY_TEXT.fullmatch(value) else value


def _shown(value: Any) -> str:
    return "" if value is None else f"{value:.3g}" if isinstance(value, float) else spell(value)
