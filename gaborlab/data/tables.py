"""Reads the numbers in a CSV or other delimited text file, as people and spreadsheets save it."""

import csv
import math
import re
import sys
import unicodedata
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gaborlab.common.arrays import Floats
from gaborlab.common.memory import require_memory
from gaborlab.common.refusal import Refusal
from gaborlab.data.reading import reading

# Commas come late, since beside another delimiter they are decimal marks.
_DELIMITERS = "\t;|,"
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]
_BYTES_FOR_EACH_CHARACTER = 20
_PLAIN = str.maketrans({"−": "-", "\ufeff": None, "\u200b": None, "\x1a": None})

_MISSING = re.compile(r"|n/?a|nan|null|none|inf(inity)?|#[a-z/0]+[!?]|#n/a", re.IGNORECASE)
_LABEL = re.compile(r"[^\W\d]|#|\d+:\d\d|\d+([-/.])\w{1,3}\1(\d\d|\d{4})\b|\d+ [A-Z]\w+ \d")
_NUMBER = re.compile(r"[-+]?[.,]?\d[\d.,]*(e[-+]?\d+)?", re.IGNORECASE)
_COUNTER = re.compile(
    r"(t|time|timestamp|seconds|date|day|year|index|id|row|frame|sample|step)(\b|_)", re.IGNORECASE
)
_SUMMARY = re.compile(r"(grand )?(totals?|sum|mean|average):?", re.IGNORECASE)
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


class _Row(NamedTuple):
    line: int
    cells: list[str]


def read_table(path: Path) -> Floats:
    """One row for each line of numbers. Titles, headings and labels are left out."""
    names, body = _names_and_body(_rows(path), path)
    kept, left_out = [], []
    for index, column in enumerate(zip(*(row.cells for row in body), strict=True)):
        name = names[index]
        title = f"column {index + 1}" + f" ({name})" * bool(name)
        if not any(column) and not name:
            continue
        if any(column) and all(_is_label(cell) or not cell for cell in column):
            left_out.append(title)
            continue
        values = _numbers(column, body, f"{path}: {title}")
        rises = (np.diff(values) > 0).all()
        is_unnamed = index == 0 and any(names) and name in ("", "Unnamed: 0")
        is_index = is_unnamed and (rises or all(map(str.isdigit, column)))
        if is_index or (rises and _COUNTER.match(name)):
            left_out.append(title)
        else:
            kept.append(values)
    if not kept:
        raise Refusal(f"{path} holds no column of measurements.")
    if left_out:
        print(f"{path}: left out the labels in {', '.join(left_out)}.", file=sys.stderr)
    return np.column_stack(kept)


def _rows(path: Path) -> list[_Row]:
    from charset_normalizer import from_path

    with reading(path, "a table in plain text"):
        size = _BYTES_FOR_EACH_CHARACTER * path.stat().st_size
        require_memory(size, f"Reading {path}", "Save it with numpy.save.")
        text = str(from_path(path, threshold=1, cp_isolation=_ENCODINGS).best() or "\0")
        if "\0" in text:
            raise Refusal(f"{path} is not text. Save it as CSV, .npy, .npz or .mat.")
        lines = unicodedata.normalize("NFKC", text).translate(_PLAIN).splitlines()
        numeric = [line.strip() for line in lines if re.search(r"\d", line)]
        if not numeric:
            raise Refusal(f"{path} holds no numbers.")
        delimiter = next((mark for mark in _DELIMITERS if mark in numeric[len(numeric) // 2]), " ")
        if delimiter == " ":
            lines = [line.strip() for line in lines]
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        rows = [_Row(reader.line_num, list(map(str.strip, cells))) for cells in reader]
    return [row for row in rows if any(row.cells)]


def _names_and_body(rows: list[_Row], path: Path) -> tuple[list[str], list[_Row]]:
    """A name for each column, perhaps empty, and the rows below the headings."""
    lower_half = [row.cells for row in rows[len(rows) // 2 :]]
    width = Counter(map(len, lower_half)).most_common(1)[0][0]
    typical = next(cells for cells in lower_half if len(cells) == width)
    first = next((i for i, row in enumerate(rows) if not _is_heading(row.cells, typical)), 0)
    headings, body = [row.cells for row in rows[:first]], rows[first:]
    for line, cells in body:
        if len(cells) != width:
            raise Refusal(f"{path}: line {line} should have {width} cells, and has {len(cells)}.")
    if any(map(_SUMMARY.fullmatch, body[-1].cells)):
        raise Refusal(f"{path}: line {body[-1].line} sums up the others. Delete it.")
    if headings and (len(headings[-1]), width) == (1, 2) and _are_whole(typical):
        raise Refusal(
            f"{path} is ambiguous: {','.join(typical)} could be one number or two. "
            "Write decimals with a point, or give each column a heading."
        )
    # NumPy puts # before its heading, and R gives the column of row names no heading at all.
    headings = [cells[1:] if cells[0] == "#" else cells for cells in headings]
    headings = [[""] * (len(cells) == width - 1 > 1 and all(cells)) + cells for cells in headings]
    fitting = [cells for cells in headings if len(cells) == width]
    names = max(fitting, key=lambda cells: sum(map(_is_label, cells)), default=[""] * width)
    return [name.lstrip("# ") for name in names], body


def _is_label(cell: str) -> bool:
    return bool(_LABEL.match(cell)) and not _MISSING.fullmatch(cell)


def _are_whole(cells: list[str]) -> bool:
    return all(cell.lstrip("-").isdigit() for cell in cells)


def _is_heading(cells: list[str], typical: list[str]) -> bool:
    """A row of data with a slip in it must not pass for one, and so be lost."""
    if _is_label(cells[0]) and cells[0][0] == "#":
        return True
    if len(cells) != len(typical):
        return any(re.search(r"[^\W\deE]", cell) for cell in cells)
    # pandas numbers the columns that have no names.
    numbered = cells[1:] if cells[0] == "" else cells
    if numbered == list(map(str, range(len(numbered)))):
        return cells[0] == "" or not _are_whole(typical)
    above_numbers = [a for a, b in zip(cells, typical, strict=True) if b and not _is_label(b)]
    if any(map(_NUMBER.fullmatch, above_numbers)):
        is_padded = "" in above_numbers[1:]
        in_place_of_number = _is_label(cells[0]) and not _is_label(typical[0])
        return cells[0].lower() in ("t", "time", "date") or (in_place_of_number and is_padded)
    return not any(above_numbers) or not all(map(_MISSING.fullmatch, above_numbers))


def _numbers(column: tuple[str, ...], rows: list[_Row], where: str) -> Floats:
    def refusal(index: int, cause: str) -> Refusal:
        return Refusal(f"{where} has {column[index]!r} on line {rows[index].line}, {cause}.")

    cells, text = list(column), "".join(column)
    if "," in text and "." not in text:
        with_commas = [index for index, cell in enumerate(cells) if "," in cell]
        if all(_THOUSANDS.fullmatch(cells[index]) for index in with_commas):
            cause = "whose comma could mark decimals or thousands. Use a point, or no mark"
            raise refusal(with_commas[0], cause)
        cells = [cell.replace(",", ".") for cell in cells]
    with suppress(ValueError):
        if np.isfinite(values := np.array(cells, np.float64)).all():
            return values
    index = next(i for i, cell in enumerate(cells) if not _is_finite(cell))
    if _MISSING.fullmatch(cells[index].lstrip("+-")):
        raise refusal(index, "a missing or infinite value")
    raise refusal(index, "which is not a plain number such as -1280.5")


def _is_finite(cell: str) -> bool:
    try:
        return math.isfinite(float(cell))
    except ValueError:
        return False
