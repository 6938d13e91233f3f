"""Splits a delimited text file into rows, or into columns."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypeAlias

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
_LINES_TO_SAMPLE = 25
_KIND = "a table in plain text"

Column: TypeAlias = Floats | list[str]
"""Finite numbers, or else the text of each cell."""


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True, eq=False)
class Delimited:
    path: Path
    lines: list[str]
    delimiter: str
    typical: list[str]
    """The cells of a row from well below any headings."""
    skipped: int = 0
    """How many lines at the top are passed over."""

    def rows(self) -> Iterator[Row]:
        with reading(self.path, _KIND):
            yield from _rows(self.lines, self.delimiter, self.skipped)

    def below(self, line: int) -> "Delimited":
        return replace(self, skipped=line)

    def line_of(self, row: int) -> int:
        return next(islice(self.rows(), row, None)).line

    def columns(self, are_numbers: list[bool]) -> list[Column]:
        """NumPy reads those that are expected to be numbers, unless one of their cells is not."""
        if any(are_numbers):
            with suppress(ValueError):
                return self._read_by_numpy(are_numbers)
        width, every_cell = len(self.typical), []
        for line, cells in self.rows():
            if len(cells) != width:
                cause = f"should have {width} cells, and has {len(cells)}"
                raise Refusal(f"{self.path}: line {line} {cause}.")
            every_cell += cells
        return [every_cell[index::width] for index in range(width)]

    def _read_by_numpy(self, are_numbers: list[bool]) -> list[Column]:
        table = np.loadtxt(
            self.lines[self.skipped :],
            [(str(index), float if each else object) for index, each in enumerate(are_numbers)],
            comments=None,
            delimiter=None if self.delimiter == " " else self.delimiter,
            quotechar='"',
            ndmin=1,
            unpack=True,
        )
        columns = [c if c.dtype == float else list(map(str.strip, c)) for c in table]
        if not all(map(_is_sound, columns)):
            raise ValueError
        return columns


def read_delimited(path: Path) -> Delimited:
    from charset_normalizer import from_path

    with reading(path, _KIND):
        size = _BYTES_FOR_EACH_CHARACTER * path.stat().st_size
        require_memory(size, f"Reading {path}", "Save it with numpy.save.")
        text = str(from_path(path, threshold=1, cp_isolation=_ENCODINGS).best() or "\0")
        if "\0" in text:
            raise Refusal(f"{path} is not text. Save it as CSV, .npy, .npz or .mat.")
        lines = unicodedata.normalize("NFKC", text).translate(_PLAIN).splitlines()
        numeric = list(filter(re.compile(r"\d").search, lines))
        if not numeric:
            raise Refusal(f"{path} holds no numbers.")
        sample = numeric[len(numeric) // 2 :][:_LINES_TO_SAMPLE]
        delimiter = next((mark for mark in _DELIMITERS if mark in sample[0].strip()), " ")
        if delimiter == " ":
            lines, sample = list(map(str.strip, lines)), list(map(str.strip, sample))
        rows = [row.cells for row in _rows(sample, delimiter)]
    width = Counter(map(len, rows)).most_common(1)[0][0]
    return Delimited(path, lines, delimiter, next(row for row in rows if len(row) == width))


def _rows(lines: list[str], delimiter: str, skipped: int = 0) -> Iterator[Row]:
    reader = csv.reader(islice(lines, skipped, None), delimiter=delimiter, skipinitialspace=True)
    for cells in reader:
        if any(stripped := list(map(str.strip, cells))):
            yield Row(skipped + reader.line_num, stripped)


def _is_sound(column: Column) -> bool:
    if isinstance(column, list):
        # NumPy does not see that a cell is quoted if a space comes first.
        return '"' not in "".join(column)
    return bool(np.isfinite(column).all())
