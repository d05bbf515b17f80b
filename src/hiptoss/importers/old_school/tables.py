"""This module sets a table of creatures out again as one plain block after another."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from hiptoss.importers.old_school.labels import ARMOR, key_of
from hiptoss.importers.text_lines import TextLine

_MAX_COLUMNS = 50


def tables_as_blocks(lines: Iterable[TextLine]) -> Iterator[TextLine]:
    for is_table, run in groupby(lines, lambda line: bool(line.cells)):
        rows = list(run)
        yield from _table(rows) if is_table else rows


def _table(rows: list[TextLine]) -> Iterator[TextLine]:
    for at, row in enumerate(rows[:3]):
        keys = [key_of(cell) for cell in row.cells]
        if "hd" in keys and ARMOR.intersection(keys) and not any(cell[:1].isdigit() for cell in row.cells):
            return _creatures_in_rows(row, rows[at + 1 :])
    armor = next((row for row in rows if key_of(row.cells[0]) in ARMOR), None)
    if armor and _is_of_several(armor.cells[1:]):
        return _creatures_in_columns(rows, len(armor.cells))
    return map(_as_text, rows)


def _is_of_several(values: Sequence[str]) -> bool:
    return len(values) <= _MAX_COLUMNS and sum(map(bool, values)) > 1 and not any(map(key_of, values))


def _creatures_in_rows(headings: TextLine, rows: Sequence[TextLine]) -> Iterator[TextLine]:
    has_names = key_of(headings.cells[0]) is None and "name" not in map(key_of, headings.cells)
    for row in rows:
        yield TextLine(row.number, row.cells[0] if has_names else "", heading=1)
        for label, value in zip(headings.cells, row.cells, strict=False):
            yield from _labeled(row.number, label, value)


def _creatures_in_columns(rows: Sequence[TextLine], width: int) -> Iterator[TextLine]:
    first = next(at for at, row in enumerate(rows) if key_of(row.cells[0]))
    # The corner of the table is often lost in a paste, so names are matched from the right.
    above = next((row.cells for row in rows[:first] if sum(map(bool, row.cells)) > 1), ())
    names = [*[""] * width, *above][-width:]
    for column in range(1, width):
        yield TextLine(rows[0].number, names[column], heading=1, cells=(names[column],))
        for number, _, _, _, cells in rows[first:]:
            values = [cell for cell in cells[1:] if cell]
            own = values[0] if len(values) == 1 else "".join(cells[column : column + 1])  # one may span all
            yield from _labeled(number, cells[0], own)


def _labeled(number: int, label: str, value: str) -> Iterator[TextLine]:
    if value and key_of(label):
        yield TextLine(number, f"{label.rstrip(': ')}: {value}")


def _as_text(row: TextLine) -> TextLine:
    cells = [cell for cell in row.cells if cell]
    if len(cells) == 2 and not any(map(str.isdigit, cells[0].lower().replace("thac0", ""))):
        return TextLine(row.number, f"{cells[0].rstrip(': ')}: {cells[1]}")
    return row
