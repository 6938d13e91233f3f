"""Reads the numbers in a CSV or other delimited text file, as people and spreadsheets save it."""

import csv
import re
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gaborlab.common.arrays import Floats
from gaborlab.common.memory import require_memory
from gaborlab.common.refusal import Refusal
from gaborlab.data.reading import reading

# Commas come late, since beside another delimiter they are decimal marks.
_DELIMITERS = "\t;|,"
_BYTES_FOR_EACH_CHARACTER = 20
_PLAIN = str.maketrans({"−": "-", "\xa0": " ", "\ufeff": None, "\u200b": None, "\x1a": None})

_MISSING = re.compile(r"|n/?a|nan|null|none|inf(inity)?|#[a-z/0]+[!?]|#n/a", re.IGNORECASE)
_LABEL = re.compile(r"[^\W\d]|#|\d+:\d\d|\d+([-/.])\w{1,3}\1(\d\d|\d{4})\b|\d+ [A-Z]\w+ \d")
_COUNTER = re.compile(r"(t|time(stamp)?|seconds|index|id|row|frame|sample|step)(\b|_)", re.I)
_SUMMARY = re.compile(r"(grand )?(totals?|sum|mean|average):?", re.IGNORECASE)
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


class _Row(NamedTuple):
    line: int
    cells: list[str]


def read_table(path: Path) -> Floats:
    """One row for each line of numbers. Titles, headings and labels are left out."""
    rows = _rows(path)
    width = Counter(len(row.cells) for row in rows[len(rows) // 2 :]).most_common(1)[0][0]
    typical = next(row for row in rows[len(rows) // 2 :] if len(row.cells) == width).cells
    first = next((i for i, row in enumerate(rows) if not _is_heading(row.cells, typical)), 0)
    heading, body = rows[first - 1].cells if first else [], rows[first:]
    for line, cells in body:
        if len(cells) != width:
            raise Refusal(f"{path}: line {line} has {len(cells)} cells, and most have {width}.")
    if any(map(_SUMMARY.fullmatch, body[-1].cells)):
        raise Refusal(f"{path}: line {body[-1].line} sums up the others. Delete it.")
    if len(heading) == 1 and width == 2 and all(cell.lstrip("-").isdigit() for cell in typical):
        raise Refusal(
            f"{path} is ambiguous: {','.join(typical)} could be one number or two. "
            "Write decimals with a point, or give each column a heading."
        )
    # R gives the column of row names no heading at all, and pandas gives it an empty one.
    if len(heading) == width - 1 > 1:
        heading = ["", *heading]
    names = [name.lstrip("# ") for name in heading] if len(heading) == width else [""] * width
    kept, left_out = [], []
    for index, column in enumerate(zip(*(row.cells for row in body), strict=True)):
        title = f"column {index + 1}" + f" ({names[index]})" * bool(names[index])
        if not any(column) and not names[index]:
            continue
        if all(_is_label(cell) or not cell for cell in column) and any(column):
            left_out.append(title)
            continue
        values = _numbers(column, body, f"{path}: {title}")
        is_unnamed = index == 0 and any(names) and names[0] in ("", "Unnamed: 0")
        if is_unnamed or (_COUNTER.match(names[index]) and (np.diff(values) > 0).all()):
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
        if (text := from_path(path).best()) is None:
            raise Refusal(f"{path} is not text. Save it as CSV, .npy, .npz or .mat.")
        lines = str(text).translate(_PLAIN).splitlines()
        filled = [line for line in lines if line.strip()]
        middle = filled[len(filled) // 2].strip()
        delimiter = next((mark for mark in _DELIMITERS if mark in middle), " ")
        if delimiter == " ":
            lines = [line.strip() for line in lines]
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        rows = [_Row(reader.line_num, list(map(str.strip, cells))) for cells in reader]
        if not any(char.isdigit() for char in middle + filled[-1]):
            raise ValueError("There are no numbers.")
    return [row for row in rows if any(row.cells)]


def _is_label(cell: str) -> bool:
    return bool(_LABEL.match(cell)) and not _MISSING.fullmatch(cell)


def _is_heading(cells: list[str], typical: list[str]) -> bool:
    if len(cells) != len(typical):
        return any(re.search(r"#|[^\W\deE]", cell) for cell in cells)
    # pandas numbers the columns that have no names.
    numbered = cells[1:] if cells[0] == "" else cells
    if numbered == list(map(str, range(len(numbered)))):
        return cells[0] == "" or not all(cell.lstrip("-").isdigit() for cell in typical)
    return any(_is_label(a) and not _is_label(b) for a, b in zip(cells, typical, strict=True))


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
    values = np.full(len(cells), np.nan)
    for index, cell in enumerate(cells):
        try:
            values[index] = float(cell)
        except ValueError:
            if not _MISSING.fullmatch(cell):
                raise refusal(index, "which is not a plain number") from None
    if not (finite := np.isfinite(values)).all():
        raise refusal(int(finite.argmin()), "a missing or infinite value")
    return values
