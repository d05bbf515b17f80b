"""This module reads the cells of CSV and TSV, and undoes what spreadsheets do to them."""

import csv
import re
from collections.abc import Iterator
from typing import NamedTuple

from hiptoss.core.formulas import unescape_formula
from hiptoss.core.text import folded

MAX_COLUMNS = 256
UNCALCULATED = "=?"  # stands for a formula that was saved without its result

_FORCED_TEXT = re.compile(r'="([^"]*)"')
_MONTH = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_DATE = re.compile(rf"\d{{1,4}}([-/.])\d\d?\1\d{{2,4}}|\d\d?[- ](?:{_MONTH})\w*|(?:{_MONTH})\w*[- ]\d+")
SEPARATORS = ",;\t|"
_TALLEST_ROW = 1000  # lines; a quote that stays open longer was never closed


class RosterRow(NamedTuple):
    line: int  # from 1
    cells: list[str]
    is_hidden: bool = False


def unescape_cell(cell: str) -> str:
    """Returns what was meant by `'=João` or by `="19-20"`."""
    cell = cell.replace("_x000D_", "").strip()  # how a workbook stores the first half of a line end
    if forced := _FORCED_TEXT.fullmatch(cell):
        return forced[1].strip()
    return unescape_formula(cell)


def is_dash(cell: str) -> bool:
    return folded(cell) in ("-", "--", "---", "n/a", "na", "none", "nil")


def is_date(cell: str) -> bool:
    return _DATE.fullmatch(folded(cell)) is not None


def delimited_rows(text: str, separator: str) -> Iterator[RosterRow]:
    """Yields the rows that hold anything. A stray quote spoils its own row and no other."""
    lines, at = text.rstrip(f"\n{separator}").split("\n"), 0
    while at < len(lines):
        cells, height = _row(lines, at, separator)
        del cells[MAX_COLUMNS:]
        if any(cell.strip(" \t-:") for cell in cells):  # a Markdown table's rule holds nothing either
            yield RosterRow(at + 1, [unescape_cell(cell) for cell in cells])
        at += height


def _row(lines: list[str], at: int, separator: str) -> tuple[list[str], int]:
    """Returns the cells of the row that begins on a line, and how many lines it takes."""
    line = lines[at]
    if '"' not in line:
        return line.split(separator, MAX_COLUMNS), 1
    below = (f"{lines[each]}\n" for each in range(at, min(at + _TALLEST_ROW, len(lines))))
    # Only a quote left open runs on to the next line, and then it has to close as the format says.
    reader = csv.reader(below, delimiter=separator, skipinitialspace=True, strict=line.count('"') % 2 == 1)
    try:
        return next(reader), reader.line_num
    except csv.Error:
        return line.split(separator, MAX_COLUMNS), 1
