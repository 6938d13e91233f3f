"""Reads the numbers in a CSV or other delimited text file, as people and spreadsheets save it."""

import math
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

import numpy as np

from gaborlab.common.arrays import Floats
from gaborlab.common.refusal import Refusal
from gaborlab.data.delimited import Delimited, read_delimited

_MISSING = re.compile(r"|n/?a|nan|null|none|inf(inity)?|#[a-z/0]+[!?]|#n/a", re.IGNORECASE)
_LABEL = re.compile(r"[^\W\d]|#|\d+:\d\d|\d+([-/.])\w{1,3}\1(\d\d|\d{4})\b|\d+ [A-Z]\w+ \d")
_NUMBER = re.compile(r"[-+]?[.,]?\d[\d.,]*(e[-+]?\d+)?", re.IGNORECASE)
_COUNTER = re.compile(
    r"(t|time|timestamp|seconds|date|day|year|index|id|row|frame|sample|step)(\b|_)", re.IGNORECASE
)
_SUMMARY = re.compile(r"(grand )?(totals?|sum|mean|average):?", re.IGNORECASE)
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


def read_table(path: Path) -> Floats:
    """One row for each line of numbers. Titles, headings and labels are left out."""
    names, body = _names_and_body(read_delimited(path))
    may_be_index = any(names) and names[0] in ("", "Unnamed: 0")
    are_numbers = list(map(_is_finite, body.typical))
    are_numbers[0] &= not may_be_index
    columns = body.columns(are_numbers)
    if any(isinstance(column, list) and _SUMMARY.fullmatch(column[-1]) for column in columns):
        line = body.line_of(len(columns[0]) - 1)
        raise Refusal(f"{path}: line {line} sums up the others. Delete it.")
    kept, left_out = [], []
    for index, (name, column) in enumerate(zip(names, columns, strict=True)):
        title = f"column {index + 1}" + f" ({name})" * bool(name)
        if not isinstance(column, list):
            values = column
        elif not any(column) and not name:
            continue
        elif any(column) and all(_is_label(cell) or not cell for cell in column):
            left_out.append(title)
            continue
        else:
            values = _numbers(column, body.line_of, f"{path}: {title}")
        is_unnamed = index == 0 and may_be_index
        counts = (is_unnamed or _COUNTER.match(name)) and (np.diff(values) > 0).all()
        if counts or (is_unnamed and all(map(str.isdigit, column))):
            left_out.append(title)
        else:
            kept.append(values)
    if not kept:
        raise Refusal(f"{path} holds no column of measurements.")
    if left_out:
        print(f"{path}: left out the labels in {', '.join(left_out)}.", file=sys.stderr)
    return np.column_stack(kept)


def _names_and_body(table: Delimited) -> tuple[list[str], Delimited]:
    """A name for each column, perhaps empty, and the rows below the headings."""
    path, typical, width = table.path, table.typical, len(table.typical)
    above = list(takewhile(lambda row: _is_heading(row.cells, typical), table.rows()))
    body = table.below(above[-1].line if above else 0)
    if not any(body.rows()):
        above, body = [], table
    headings = [row.cells for row in above]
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
    if cells[0] == "" and typical[0]:
        numbered = [cell for cell in numbered if not _is_label(cell)]
    if numbered and numbered == list(map(str, range(len(numbered)))):
        return cells[0] == "" or not _are_whole(typical)
    above_numbers = [a for a, b in zip(cells, typical, strict=True) if b and not _is_label(b)]
    if any(map(_NUMBER.fullmatch, above_numbers)):
        is_padded = "" in above_numbers[1:]
        in_place_of_number = _is_label(cells[0]) and not _is_label(typical[0])
        return cells[0].lower() in ("t", "time", "date") or (in_place_of_number and is_padded)
    return not any(above_numbers) or not all(map(_MISSING.fullmatch, above_numbers))


def _numbers(column: list[str], line_of: Callable[[int], int], where: str) -> Floats:
    def refusal(index: int, cause: str) -> Refusal:
        return Refusal(f"{where} has {column[index]!r} on line {line_of(index)}, {cause}.")

    cells, text = column, "".join(column)
    if "," in text and "." not in text:
        if all(_THOUSANDS.fullmatch(cell) for cell in cells if "," in cell):
            cause = "whose comma could mark decimals or thousands. Use a point, or no mark"
            raise refusal(next(i for i, cell in enumerate(cells) if "," in cell), cause)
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
