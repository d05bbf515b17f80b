"""This module reads the rows of a CSV or TSV file."""

import csv
from collections.abc import Iterator

from hiptoss.importers.rosters.cells import MAX_COLUMNS, RosterRow, unescape_cell

SEPARATORS = ",;\t|"
_TOP = 20_000  # characters in which to look for headings
_TALLEST_ROW = 50  # lines; a quote that stays open longer was never closed


def top(text: str, separator: str) -> Iterator[RosterRow]:
    return rows(text[:_TOP], separator)


def rows(text: str, separator: str) -> Iterator[RosterRow]:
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
    below = (f"{each}\n" for each in lines[at : at + _TALLEST_ROW])
    # Only a quote left open runs on to the next line, and then it has to close as the format says.
    reader = csv.reader(below, delimiter=separator, skipinitialspace=True, strict=line.count('"') % 2 == 1)
    try:
        return next(reader), reader.line_num
    except csv.Error:
        return line.split(separator, MAX_COLUMNS), 1
